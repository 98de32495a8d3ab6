// The graph page: chooses what to draw from the address, and shows the selected note beside it.
//
// Each change of selection dispatches `kmgen:select` on `.kg-explorer`, and it bubbles. Its detail
// is `{ note, panel }`: the note (`path`, `url`, `code`, `title`) or null, and the panel's element.

import { asked, keepPlace, remember } from "./address.js";
import { counted, element, matcher, siteRoot } from "./dom.js";
import { Filters } from "./filters.js";
import { GraphMap, inWords, lineOf, markOf } from "./graph-map.js";
import { numberFirst } from "./numbers.js";

const KINDS = { adr: "Decision", lesson: "Lesson", concept: "Concept", session: "Session", note: "Note", folder: "Folder" };
const INVERSE = {
  supersedes: "superseded by",
  amends: "amended by",
  mentions: "mentioned by",
  related: "related",
  "proposes-to-supersede": "would be superseded by",
  "claims-to-supersede": "claimed to be superseded by",
};
// More nodes than this can't be read, and take seconds to lay out.
const MOST_DRAWN = 400;
const MOST_LISTED = 30;
// More unlinked notes than this are a field of dots with no room for titles, so they are listed.
const MOST_UNLINKED = 60;

const root = document.querySelector(".kg-explorer");
const panel = root.querySelector(".kg-explorer__panel");
const legend = root.querySelector(".kg-legend");
const data = JSON.parse(root.querySelector("script").textContent);
const notes = data.notes.map((note) => ({ ...note, links: [], weight: 0 }));
const links = data.links.map(([source, target, type]) => ({ source: notes[source], target: notes[target], type }));
for (const link of links) {
  for (const end of [link.source, link.target]) {
    end.links.push(link);
    end.weight += link.type === "mentions" ? 1 : 2;
  }
}

const byWeight = (a, b) => b.weight - a.weight;
const otherEnd = (link, note) => (link.source === note ? link.target : link.source);
const selected = () => notes.find((note) => note.path === asked().get("note"));
const filters = new Filters(root.querySelector("form"), notes, () => {
  remember(filters.choices);
  show();
});
const map = new GraphMap(root.querySelector(".kg-explorer__map"), choose);
const empty = filters.emptyMessage();
map.canvas.after(empty);
let drawn;

function choose(item) {
  const hadFocus = panel.contains(document.activeElement);
  filters.inputs[0].value = "";
  remember({ q: "", ...(item?.opens ?? { note: item?.path, ...(item ? {} : { depth: "" }) }) }, true);
  filters.load();
  show();
  if (hadFocus) (panel.querySelector("a") ?? map.canvas).focus();
}

/** The note, and those within `depth` links of it, nearest first. */
function neighbourhood(centre, depth, passing, isShown) {
  const found = new Set([centre]);
  for (let step = 0; step < depth; step++) {
    const next = [...found].flatMap((note) => note.links.filter(isShown).map((link) => otherEnd(link, note)));
    for (const note of next.sort(byWeight)) if (passing.has(note)) found.add(note);
  }
  return [...found];
}

/** One node for each collection or folder, if they divide these notes and leave none out. */
function folded(shown, among) {
  for (const name of ["collection", "category"]) {
    const groups = Map.groupBy(shown, (note) => note.facets[name]?.[0]);
    const loose = groups.get(undefined) ?? [];
    groups.delete(undefined);
    const offered = filters.facets.some((facet) => facet.name === name);
    if (!offered || groups.size < 2 || groups.size + loose.length > MOST_DRAWN) continue;
    const folders = new Map([...groups].map(([value, { length }]) => [
      value, { kind: "folder", title: `${value} (${length})`, weight: length, opens: { [name]: value } },
    ]));
    const nodeOf = (note) => folders.get(note.facets[name]?.[0]) ?? note;
    const items = [...folders.values(), ...loose].sort(byWeight);
    const pairs = Map.groupBy(among.filter((l) => nodeOf(l.source) !== nodeOf(l.target)), (l) => `${nodeOf(l.source).title}\n${nodeOf(l.target).title}`);
    const strongest = [...pairs.values()].sort((a, b) => b.length - a.length).slice(0, 2 * items.length);
    return { items, links: strongest.map(([l]) => ({ source: nodeOf(l.source), target: nodeOf(l.target), type: "mentions" })), says: ` in ${counted(groups.size, "folder")}, with their main links. Select one to open it` };
  }
}

function scene(centre, passing) {
  const hidden = asked().getAll("hide");
  const isShown = (link) => !hidden.includes(link.type);
  const depth = asked().get("depth") === "2" ? 2 : 1;
  const shown = centre ? neighbourhood(centre, depth, new Set(passing), isShown) : passing.toSorted(byWeight);
  const among = (set) => links.filter((link) => isShown(link) && set.has(link.source) && set.has(link.target));
  const folders = !centre && shown.length > MOST_DRAWN && folded(shown, among(new Set(shown)));
  if (folders) return { ...folders, says: counted(shown.length, "note") + folders.says };
  const items = shown.slice(0, MOST_DRAWN);
  const total = counted(shown.length, "note");
  const says = shown.length > MOST_DRAWN ? `The ${MOST_DRAWN} most linked of ${total}. Find or filter for the rest` : total;
  // Between a note's many neighbours, mentions would hide the links that were asked for.
  const matters = (link) => !centre || depth > 1 || items.length < 10 || link.type !== "mentions" || link.source === centre || link.target === centre;
  const kept = among(new Set(items)).filter(matters);
  const linked = new Set(kept.flatMap(({ source, target }) => [source, target]));
  const unlinked = items.filter((note) => !linked.has(note));
  if (unlinked.length <= MOST_UNLINKED) return { items, links: kept, says };
  return { items: linked.size ? items.filter((note) => linked.has(note)) : items, links: kept, says, unlinked };
}

function show() {
  const [centre, passing] = [selected(), filters.passing()];
  const { q, ...facets } = filters.choices;
  const matches = matcher(q);
  const hits = q ? numberFirst(q, passing, (n) => n.code, (n) => matches(`${n.code} ${n.title} ${n.facets.tag ?? ""}`)) : null;
  const key = JSON.stringify([facets, centre?.path, asked().get("depth"), asked().getAll("hide")]);
  const isNew = key !== drawn?.key;
  if (isNew) drawn = { key, ...scene(centre, passing) };
  panel.replaceChildren(...(hits ? found(hits) : centre ? details(centre) : apart(drawn.unlinked)));
  panel.hidden = !panel.firstChild;
  if (isNew) {
    map.draw(drawn.items, drawn.links, centre);
    drawLegend(drawn);
  }
  map.highlight(hits && new Set(hits));
  empty.hidden = drawn.items.length > 0 || !notes.length;
  filters.report(hits ? `${counted(hits.length, "note")} found` : drawn.says);
  if (!hits) root.dispatchEvent(new CustomEvent("kmgen:select", { bubbles: true, detail: { note: centre ?? null, panel } }));
}

const named = (note) => [element("span", { className: "kg-code" }, note.code), ` ${note.title}`];
const badge = (note) => (note.status ? element("span", { className: `kg-badge kg-badge--${note.status}` }, note.word) : "");
const button = (onclick, ...children) => element("button", { type: "button", onclick }, ...children);
const listOf = (items) => element("ul", {}, ...items.map((note) => element("li", {}, button(() => choose(note), swatch(note), ...named(note)))));
const heading = (text) => element("p", { className: "kg-label" }, text);

function swatch(note) {
  const { tone, hollow } = markOf(note);
  const mark = element("i", { className: `kg-mark kg-mark--${note.kind}${hollow ? " kg-mark--hollow" : ""}`, title: note.word ?? "" });
  mark.style.color = `var(--kg-${tone})`;
  return mark;
}

function found(hits) {
  if (!hits.length) return [element("p", {}, "No note matches."), filters.resetButton("Reset filters")];
  return [heading(hits.length > MOST_LISTED ? `First ${MOST_LISTED} found` : "Found"), listOf(hits.slice(0, MOST_LISTED))];
}

function apart(unlinked) {
  if (!unlinked) return [];
  const byName = (a, b) => `${a.code} ${a.title}`.localeCompare(`${b.code} ${b.title}`, "en", { numeric: true });
  return [heading(`${unlinked.length} with no link in this view`), listOf(unlinked.toSorted(byName))];
}

function details(note) {
  const verb = ({ source, type }) => (source === note ? inWords(type) : Object.hasOwn(INVERSE, type) ? INVERSE[type] : `links here as “${inWords(type)}”`);
  const groups = Map.groupBy(note.links.toSorted((a, b) => (a.type === "mentions") - (b.type === "mentions")), verb);
  const wider = element("input", { type: "checkbox", checked: asked().get("depth") === "2" });
  wider.onchange = () => {
    remember({ depth: wider.checked && 2 });
    show();
    panel.querySelector("input").focus();
  };
  return [
    Object.assign(button(() => choose(null), "← Whole graph"), { className: "kg-reset" }),
    element("h2", {}, element("a", { href: new URL(note.url, siteRoot) }, ...named(note))),
    element("p", {}, badge(note), ` ${note.summary}`),
    groups.size ? element("label", {}, wider, " Also their neighbours") : element("p", {}, "It has no links to or from other notes."),
    ...[...groups].flatMap(([name, group]) => [heading(name), listOf([...new Set(group.map((link) => otherEnd(link, note)))])]),
  ];
}

/** Names each mark and line that is drawn. A type of link can be switched off. */
function drawLegend({ items, links }) {
  const [hidden, focused] = [asked().getAll("hide"), legend.querySelector(":focus")?.value];
  const marks = Map.groupBy(items, ({ kind, status }) => {
    const name = KINDS[kind].toLowerCase();
    return status && status !== "other" ? `${status} ${kind === "adr" ? "" : name}` : kind === "adr" ? "other decision" : name;
  });
  const types = [...new Set([...links.map((link) => link.type), ...hidden])].sort();
  legend.replaceChildren(
    ...[...marks.keys()].sort().map((name) => element("span", {}, swatch(marks.get(name)[0]), element("span", {}, name))),
    ...types.map((type) => {
      const [tone, style] = lineOf(type);
      const line = element("i", { className: "kg-line" });
      line.style.cssText = `color:var(--kg-${tone});border-top-style:${style}`;
      const box = element("input", { type: "checkbox", value: type, checked: !hidden.includes(type) });
      return element("label", {}, box, line, element("span", {}, inWords(type)));
    }),
  );
  [...legend.querySelectorAll("input")].find((box) => box.value === focused)?.focus();
}

legend.addEventListener("change", () => {
  remember({ hide: [...legend.querySelectorAll("input:not(:checked)")].map((box) => box.value) });
  show();
});
for (const part of [filters.inputs[0], panel]) {
  part.addEventListener("keydown", (event) => {
    const stops = [filters.inputs[0], ...panel.querySelectorAll("li button")];
    const [at, step] = [stops.indexOf(event.target), { ArrowDown: 1, ArrowUp: -1 }[event.key]];
    if (event.isComposing) return;
    if (event.key === "Escape") return choose(null);
    const opens = event.key === "Enter" && at === 0 && event.target.value && stops[1];
    if (at < 0 || !(step || opens)) return;
    event.preventDefault();
    stops[at + (step ?? 1)]?.focus();
    if (opens) stops[1].click();
  });
}
addEventListener("popstate", () => {
  filters.inputs[0].value = "";
  filters.load();
  show();
});
show();
const place = keepPlace(() => ({ zoom: map.cy.zoom(), pan: map.cy.pan() }));
if (place) map.cy.viewport(place);
