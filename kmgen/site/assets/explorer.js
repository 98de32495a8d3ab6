// The graph explorer: every note as a dot, coloured by its kind.

import { counted, element, matcher, siteRoot, withScheme } from "./dom.js";

const KINDS = { adr: "Decisions", lesson: "Lessons", concept: "Concepts", session: "Sessions", note: "Notes" };
const LONGEST_CAPTION = 34;
const MOST_LISTED = 20;
const LARGE = 400;

const form = document.querySelector(".kg-explorer form");
const stage = document.querySelector(".kg-explorer__canvas");
const found = document.querySelector(".kg-explorer__found");
const { nodes, links } = await (await fetch(new URL("graph.json", siteRoot))).json();
const byId = new Map(nodes.map((node) => [node.id, Object.assign(node, { near: new Set() })]));
const folders = new Map();
for (const node of nodes) {
  const id = node.id.slice(0, node.id.lastIndexOf("/") + 1);
  if (node.category && !folders.has(id)) folders.set(id, { id, title: node.category, near: new Set() });
  node.folder = node.category && folders.get(id);
  if (node.folder) node.folder.near.add(node);
}
for (const link of links) {
  Object.assign(link, { source: byId.get(link.source), target: byId.get(link.target) });
  link.source.near.add(link.target);
  link.target.near.add(link.source);
}

let colours = {};
let centre = byId.get(new URLSearchParams(location.search).get("note"));
let hovered = null;
let matched = null;
let fitted = false;

const address = (node) => new URL(node.url, siteRoot).href;
const radius = (node) => (node.url ? 3.5 + Math.min(Math.sqrt(node.near.size), 6) : 2.5);

function isLit(node) {
  const focus = hovered ?? (matched ? null : centre);
  return focus ? node === focus || focus.near.has(node) : !matched || matched.has(node);
}

function linkColour({ source, target, type }) {
  const focus = hovered ?? centre;
  return type && (source === focus || target === focus) ? colours.quiet : `${colours.quiet}${type && links.length < 5 * LARGE ? "66" : "30"}`;
}

/** Draws the captions, most linked first, skipping any that would overlap. */
function drawCaptions(context, scale) {
  const corner = graph.screen2GraphCoords(0, 0);
  const far = graph.screen2GraphCoords(graph.width(), graph.height());
  const narrowed = hovered ?? centre ?? matched ?? graph.graphData().nodes.length < LARGE;
  const taken = [];
  const height = 15 / scale;
  Object.assign(context, { textAlign: "center", textBaseline: "top", lineWidth: 3 / scale });
  Object.assign(context, { strokeStyle: colours.page, lineJoin: "round" });
  for (const node of graph.graphData().nodes) {
    const inView = node.x > corner.x && node.x < far.x && node.y > corner.y && node.y < far.y;
    if (!inView || !isLit(node) || (node.url && scale < 0.9 && !narrowed)) continue;
    const long = node.title.length > LONGEST_CAPTION;
    const text = long ? `${node.title.slice(0, LONGEST_CAPTION - 1)}…` : node.title;
    const box = { x: node.x, y: node.y + radius(node) * graph.nodeRelSize() + 2 / scale, half: (text.length * 3.2) / scale };
    const covers = (b) => Math.abs(b.y - box.y) < height && Math.abs(b.x - box.x) < b.half + box.half;
    box.x = Math.max(corner.x + box.half, Math.min(box.x, far.x - box.half));
    if (taken.some(covers)) continue;
    context.font = `${node.url ? 400 : 650} ${11.5 / scale}px system-ui, sans-serif`;
    context.fillStyle = node.url ? colours.quiet : colours.text;
    context.strokeText(text, box.x, box.y);
    context.fillText(text, box.x, box.y);
    if (taken.push(box) > 120) break;
  }
}

function fit() {
  const box = graph.getGraphBbox((node) => !centre || isLit(node));
  if (!box) return;
  const zoomFor = ([low, high], room) => room / (high - low);
  const zoom = Math.min(zoomFor(box.x, graph.width() * 0.8), zoomFor(box.y, graph.height() * 0.85), 2.5);
  graph.centerAt((box.x[0] + box.x[1]) / 2, (box.y[0] + box.y[1]) / 2).zoom(zoom);
}

function keepDotsVisible({ k: zoom }) {
  const size = Math.max(1, (nodes.length < LARGE ? 0.9 : 0.4) / zoom);
  // The library zooms once as it is made, before `graph` has a value.
  queueMicrotask(() => graph.nodeRelSize(size));
}

/** Without it, notes that link to nothing drift out of sight. */
function gravity(alpha) {
  const [across, down] = graph.width() > graph.height() ? [0.04, 0.07] : [0.08, 0.04];
  for (const node of graph.graphData().nodes) {
    node.vx -= node.x * alpha * across;
    node.vy -= node.y * alpha * down;
  }
}

const graph = new ForceGraph(stage)
  .nodeRelSize(1)
  .nodeVal((node) => radius(node) ** 2)
  .nodeLabel((node) => element("span", {}, node.title).outerHTML)
  // A canvas draws lines of under a pixel many times faster.
  .linkWidth((link) => (links.length >= LARGE ? 0.9 / devicePixelRatio : link.type ? 1.4 : 0.6))
  .linkDirectionalArrowLength((link) => (link.type && links.length < LARGE ? 4 : 0))
  .linkDirectionalArrowRelPos(1)
  .linkPointerAreaPaint(() => {})
  .onRenderFramePost(drawCaptions)
  .onNodeClick((node) => node.url && location.assign(address(node)))
  .onNodeHover((node) => repaint((hovered = node)))
  .onBackgroundClick(() => repaint((centre = null)))
  .onZoom(keepDotsVisible)
  .onEngineTick(() => fitted || fit())
  .d3Force("gravity", gravity)
  .d3AlphaDecay(0.04)
  .cooldownTicks(110);
graph.d3Force("charge").strength(nodes.length < LARGE ? -160 : -30).theta(1.3);
graph.d3Force("link").distance(nodes.length < LARGE ? 55 : 25);

function repaint() {
  graph.nodeColor((node) => colours[node.kind ?? "quiet"] + (isLit(node) ? "" : "26"));
  graph.linkColor((link) => linkColour(link));
}

function find() {
  const query = form.elements.q.value.trim();
  const matches = matcher(query);
  const hits = graph.graphData().nodes.filter((n) => n.url && matches(`${n.title} ${n.tags}`));
  matched = query ? new Set(hits) : null;
  const item = (node) => element("li", {}, element("a", { href: address(node) }, node.title));
  found.replaceChildren(...hits.slice(0, MOST_LISTED).map(item));
  found.hidden = !query || !hits.length;
  form.querySelector("output").value = counted(hits.length, "note");
  repaint();
}

function filter() {
  const wanted = new FormData(form);
  const [kinds, status, tag] = [wanted.getAll("kind"), wanted.get("status"), wanted.get("tag")];
  const fits = (n) => kinds.includes(n.kind) && (!status || n.status === status) && (!tag || n.tags.includes(tag));
  const shown = new Set(nodes.filter(fits));
  const filed = wanted.has("grouped") ? [...shown].filter((node) => node.folder) : [];
  const weight = (node) => node.near.size + (node.url ? 0 : nodes.length);
  fitted = false;
  graph.graphData({
    nodes: [...new Set([...shown, ...filed.map((node) => node.folder)])].sort((a, b) => weight(b) - weight(a)),
    links: [
      ...links.filter(({ source, target }) => shown.has(source) && shown.has(target)),
      ...filed.map((node) => ({ source: node, target: node.folder })),
    ],
  });
  find();
}

function offer(select, values) {
  const known = [...new Set(values)].filter(Boolean).sort();
  select.append(...known.map((value) => new Option(value, value)));
  select.hidden = !known.length;
}

offer(form.elements.status, nodes.map((node) => node.status));
offer(form.elements.tag, nodes.flatMap((node) => node.tags));
for (const [kind, name] of Object.entries(KINDS)) {
  if (!nodes.some((node) => node.kind === kind)) continue;
  const box = element("input", { type: "checkbox", name: "kind", value: kind, checked: true });
  const label = element("label", { className: `kg-kind--${kind}` }, box, ` ${name}`);
  form.querySelector(".kg-explorer__kinds").append(label);
}
// With few links, grouping by folder is the only useful structure.
form.elements.grouped.checked = folders.size > 1 && links.length < nodes.length / 2;
form.elements.grouped.parentNode.hidden = !folders.size;

withScheme(() => {
  const style = getComputedStyle(document.body);
  const named = [...Object.keys(KINDS), "quiet"];
  colours = Object.fromEntries(named.map((name) => [name, style.getPropertyValue(`--kg-${name}`).trim()]));
  colours.text = style.getPropertyValue("--md-default-fg-color");
  colours.page = style.getPropertyValue("--md-default-bg-color");
  repaint();
});
new ResizeObserver(() => graph.width(stage.clientWidth).height(stage.clientHeight)).observe(stage);
for (const gesture of ["wheel", "pointerdown"]) stage.addEventListener(gesture, () => (fitted = true), true);
form.addEventListener("input", (event) => (event.target.name === "q" ? find() : filter()));
form.addEventListener("submit", (event) => event.preventDefault());
form.elements.q.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && matched) found.querySelector("a")?.click();
});
filter();
