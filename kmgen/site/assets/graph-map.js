// Draws nodes and links with Cytoscape. As on a map, marks and captions keep their size at any
// zoom, and a caption is shown only where it has room.

import { element, withScheme } from "./dom.js";
import { CELL, layOut } from "./graph-layout.js";

const SHAPES = { adr: "ellipse", lesson: "diamond", concept: "hexagon", session: "triangle", note: "rectangle", folder: "round-rectangle" };
const TONES = { accepted: "green", proposed: "amber", superseded: "purple", deprecated: "red", rejected: "red" };
const HOLLOW = ["superseded", "deprecated", "rejected"];
const LINKS = {
  supersedes: ["purple", "solid"],
  amends: ["amber", "dashed"],
  "proposes-to-supersede": ["purple", "dotted"],
  "claims-to-supersede": ["red", "dotted"],
  mentions: ["quiet", "solid"],
};
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const FEW = 30;
const HUBS = 8;
const MOST_CAPTIONS = 150;

export const markOf = ({ kind, status }) => ({ tone: TONES[status] ?? (kind === "folder" ? "adr" : kind), hollow: HOLLOW.includes(status) });
export const lineOf = (type) => (Object.hasOwn(LINKS, type) ? LINKS[type] : ["blue", "solid"]);
export const inWords = (type) => type.replace(/[-_]/g, " ");

export class GraphMap {
  /** `choose` is called with the item that the reader picks, or with null to go back. */
  constructor(root, choose) {
    const [canvas, captions, buttons, spoken] = root.children;
    Object.assign(this, { canvas, captions, spoken, scale: 1, placed: [] });
    const cy = (this.cy = cytoscape({ container: canvas, maxZoom: 4, autoungrabify: true, autounselectify: true, boxSelectionEnabled: false }));
    withScheme(() => this.restyle());
    cy.on("viewport", () => this.refresh());
    cy.on("tap", (event) => this.nodeAt(event) && choose(this.nodeAt(event).data("item")));
    cy.on("mousemove", (event) => this.point(this.nodeAt(event)));
    canvas.addEventListener("pointerleave", () => this.point(null));
    canvas.addEventListener("blur", () => this.point(null));
    canvas.addEventListener("keydown", (event) => {
      const action = {
        Enter: () => this.pointed && choose(this.pointed.data("item")),
        Escape: () => choose(null),
        "+": () => this.zoom(1.5),
        "=": () => this.zoom(1.5),
        "-": () => this.zoom(1 / 1.5),
      }[event.key] ?? (ARROWS[event.key] && (() => this.step(...ARROWS[event.key])));
      if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      action();
    });
    for (const button of buttons.children) button.onclick = () => (button.value ? this.zoom(Number(button.value)) : this.fit());
    new ResizeObserver(() => canvas.clientWidth !== this.width && this.fit()).observe(canvas);
  }

  /** Draws items, most important first, and their links. */
  draw(items, links, centre) {
    const { cy, canvas } = this;
    const ids = new Map(items.map((item, index) => [item, `n${index}`]));
    Object.assign(this, { pointed: null, centre, scale: 1 });
    cy.elements().remove();
    cy.add([
      ...items.map((item) => ({ data: { id: ids.get(item), item } })),
      ...links.map(({ source, target, type }, index) => ({ data: { id: `e${index}`, source: ids.get(source), target: ids.get(target), type } })),
    ]);
    this.restyle();
    if (items.length) layOut(cy, canvas.clientWidth / canvas.clientHeight);
    this.fit();
  }

  /** Dims all but these items, and brings them into view. Null shows all. */
  highlight(items) {
    const { cy } = this;
    this.lit = items?.size ? cy.nodes().filter((node) => items.has(node.data("item"))) : null;
    this.dim();
    this.fit();
  }

  dim() {
    const { cy, pointed } = this;
    const lit = pointed?.closedNeighborhood() ?? (this.lit?.length ? this.lit : cy.elements());
    cy.batch(() => {
      cy.elements().difference(lit).addClass("dim");
      lit.removeClass("dim");
    });
    this.refresh();
  }

  fit() {
    const { cy, canvas } = this;
    const nodes = this.lit?.length ? this.lit : cy.nodes();
    const [width, height] = [(this.width = canvas.clientWidth), canvas.clientHeight];
    cy.resize();
    if (!nodes.length) return this.refresh();
    const range = (axis) => ((values) => [Math.min(...values), Math.max(...values)])(nodes.map((node) => node.position(axis)));
    const [[left, right], [top, bottom]] = [range("x"), range("y")];
    const zoom = Math.min((width - Math.min(150, width / 4)) / (right - left), (height - 120) / (bottom - top), 1.8);
    cy.minZoom(Math.min(zoom / 2, 0.05));
    cy.viewport({ zoom, pan: { x: (width - zoom * (left + right)) / 2, y: (height - 44 - zoom * (top + bottom)) / 2 } });
  }

  zoom(factor) {
    const middle = { x: this.cy.width() / 2, y: this.cy.height() / 2 };
    this.cy.zoom({ level: this.cy.zoom() * factor, renderedPosition: this.pointed?.renderedPosition() ?? middle });
  }

  /** A mark's diameter on the screen. */
  sizeOf(node) {
    const { weight, kind } = node.data("item");
    const size = kind === "folder" ? 10 + Math.min(2 * Math.sqrt(weight), 26) : 11 + Math.min(1.6 * Math.sqrt(weight), 10);
    return node.data("item") === this.centre ? 26 : size * Math.min(Math.max(this.scale * 1.6, 0.55), 1);
  }

  restyle() {
    const page = getComputedStyle(this.canvas);
    const colours = {};
    const colour = (name) => (colours[name] ??= page.getPropertyValue(`--kg-${name}`).trim());
    const paper = getComputedStyle(document.body).backgroundColor;
    const mark = (node) => markOf(node.data("item"));
    const size = (node) => this.sizeOf(node) / this.scale;
    const line = (edge) => colour(lineOf(edge.data("type"))[0]);
    const count = this.cy.edges().length;
    const px = (pixels) => () => pixels / this.scale;
    this.cy.style([
      { selector: "node", style: {
        width: size, height: size, shape: (node) => SHAPES[node.data("item").kind],
        "background-color": (node) => (mark(node).hollow ? paper : colour(mark(node).tone)),
        "border-color": (node) => (mark(node).hollow ? colour(mark(node).tone) : paper), "border-width": px(1.8),
      } },
      { selector: "edge", style: {
        width: px(1.8), "curve-style": "bezier", "line-color": line, "line-style": (edge) => lineOf(edge.data("type"))[1],
        "line-dash-pattern": () => [6 / this.scale, 3 / this.scale], "z-index": 2,
        "target-arrow-shape": "triangle", "target-arrow-color": line, "arrow-scale": () => Math.min(1 / this.scale, 1),
      } },
      { selector: "edge[type = 'mentions']", style: {
        width: px(0.9), "z-index": 1, "line-opacity": count > 300 ? 0.16 : 0.45, "curve-style": count > 300 ? "haystack" : "straight",
      } },
      { selector: "edge[type != 'mentions']", style: count > FEW ? {} : {
        label: (edge) => inWords(edge.data("type")), color: line, "font-size": px(11), "font-family": page.fontFamily, "text-rotation": "autorotate",
        "text-background-color": paper, "text-background-opacity": 1, "text-background-padding": px(2),
      } },
      { selector: "node.dim", style: { "background-opacity": 0.15, "border-opacity": 0.15 } },
      { selector: "edge.dim", style: { "line-opacity": 0.05, "text-opacity": 0.1 } },
    ]);
  }

  refresh() {
    cancelAnimationFrame(this.frame);
    this.frame = requestAnimationFrame(() => {
      // Restyling is slow, so it waits until the zoom has changed enough to notice.
      if (Math.abs(Math.log(this.cy.zoom() / this.scale)) > 0.12) {
        this.scale = this.cy.zoom();
        this.restyle();
      }
      this.caption();
    });
  }

  /** Gives each node, most important first, the longest caption that covers nothing else. */
  caption() {
    const { cy, pointed } = this;
    const [width, height] = [cy.width(), cy.height()];
    const inView = cy.nodes().not(".dim").map((node) => ({ node, ...node.renderedPosition(), r: this.sizeOf(node) / 2 }))
      .filter(({ x, y }) => x > 0 && x < width && y > 0 && y < height);
    const isFirst = ({ node }) => node.same(pointed ?? cy.collection()) * 2 + (node.data("item") === this.centre);
    // A node without links has only one place for its caption.
    const isAlone = ({ node }) => inView.length <= 100 && node.degree() === 0;
    inView.sort((a, b) => isFirst(b) - isFirst(a) || isAlone(b) - isAlone(a));
    const marks = inView.map(({ x, y, r }) => ({ x: x - r, y: y - r, w: 2 * r, h: 2 * r }));
    const overlap = (a, b) => a.x < b.x + b.w && b.x < a.x + a.w && a.y < b.y + b.h && b.y < a.y + a.h;
    const placed = [{ x: width - 130, y: height - 46, w: 130, h: 46 }];
    const widths = inView.length > FEW ? [Math.min(Math.max(CELL.w * cy.zoom() - 2, 96), 150), 84] : [190, 140, 100];
    for (const [index, each] of inView.entries()) {
      const { node, x, y, r } = each;
      const { code, title } = node.data("item");
      const text = `${shortCode(code)} ${title}`.trim();
      const length = 8 + 6.4 * (text.length + (text.match(/[\u1100-\uffff]/g)?.length ?? 0));
      const sizes = [...(isFirst(each) ? [Math.min(240, width)] : []), ...widths].map((w) => ({ w: Math.min(w, length), h: length > w ? 29 : 15, text: title }));
      if (code) sizes.push({ w: 6 + 7.5 * shortCode(code).length, h: 15, text: "" });
      const within = (left, w) => Math.max(2, Math.min(left, width - w - 2));
      const sides = sidesOf(node);
      const boxes = sizes.flatMap(({ w, h, text }) => sides.map(([dx, dy]) => ({
        x: dx ? x + dx * (r + 3 + w / 2) - w / 2 : within(x - w / 2, w),
        y: y + dy * (r + 2 + h / 2) - h / 2,
        // Right-aligned text would lose its ellipsis.
        side: dx > 0 ? "left" : dx < 0 && h < 20 ? "right" : "center", w, h, text, node,
      })));
      const fits = (box) => box.x >= 0 && box.y >= 0 && box.x + box.w <= width && box.y + box.h <= height && !placed.some((other) => overlap(box, other));
      // In a crowd the most linked notes are named even so, or the middle would have no names.
      const mayCover = isFirst(each) || (inView.length > 100 && index < HUBS);
      const avoided = isFirst(each) ? [] : mayCover ? marks.slice(0, HUBS) : marks;
      const box = boxes.find((box) => fits(box) && !avoided.some((other) => overlap(box, other)));
      if (box && placed.push({ ...box, strong: mayCover }) > MOST_CAPTIONS) break;
    }
    this.placed = placed.slice(1);
    this.captions.replaceChildren(...this.placed.map(({ x, y, w, h, side, text, node, strong }) => {
      const caption = element("div", { className: strong ? "kg-explorer__strong" : "" }, element("b", {}, shortCode(node.data("item").code)), ` ${text}`);
      caption.style.cssText = `left:${x}px;top:${y}px;width:${w}px;height:${h}px;text-align:${side}`;
      return caption;
    }));
  }

  /** The node under the pointer, or the one whose caption is. */
  nodeAt({ target, renderedPosition: { x, y } }) {
    const caption = this.placed.find((box) => x > box.x && x < box.x + box.w && y > box.y && y < box.y + box.h);
    return target.isNode?.() ? target : caption?.node;
  }

  point(node) {
    if (node?.id() === this.pointed?.id()) return;
    this.pointed = node;
    this.canvas.style.cursor = node ? "pointer" : "";
    this.dim();
  }

  /** Moves to the nearest node in a direction, and says its name. */
  step(dx, dy) {
    const { cy, pointed } = this;
    const cost = (node) => {
      const [x, y] = [node.position("x") - pointed.position("x"), node.position("y") - pointed.position("y")];
      return x * dx + y * dy > 1 ? x * dx + y * dy + 2 * Math.abs(x * dy - y * dx) : Infinity;
    };
    const next = pointed ? cy.nodes().min(cost).ele : cy.nodes()[0];
    if (!next) return;
    const { x, y } = next.renderedPosition();
    if (x < 20 || y < 20 || x > cy.width() - 20 || y > cy.height() - 20) cy.center(next);
    const { code, title, word } = next.data("item");
    this.spoken.textContent = [code, title, word].filter(Boolean).join(", ");
    this.point(next);
  }
}

/** Where a caption may go, the side with the fewest links first. In a grid, only below is clear. */
function sidesOf(node) {
  const others = node.neighborhood("node").map((other) => other.position());
  if (!others.length) return [[0, 1]];
  const angles = others.map(({ x, y }) => Math.atan2(y - node.position("y"), x - node.position("x")));
  const crossing = ([dx, dy]) => angles.filter((angle) => dx * Math.cos(angle) + dy * Math.sin(angle) > (dx ? 0.8 : 0.2)).length;
  return [[0, 1], [0, -1], [1, 0], [-1, 0]].sort((a, b) => crossing(a) - crossing(b));
}

const shortCode = (code = "") => code.replace(/^ADR-/, "");
