// Finds the passage that answers a query, for an excerpt and on the note's page.

const WIDTH = 150;

/** A pattern for the text, with any white space, but not inside a longer word. */
export function literal(text) {
  const escaped = text.trim().replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\s+/g, "\\s+");
  const before = /^[a-z0-9]/i.test(text) ? "(?<![a-z0-9])" : "";
  const after = /[a-z0-9]$/i.test(text) ? "(?![a-z0-9])" : "";
  return new RegExp(before + escaped + after, "gi");
}

export function occurrences(text, pattern, key, weight) {
  const found = [...text.matchAll(pattern)];
  return found.map(({ 0: match, index }) => ({ start: index, end: index + match.length, key, weight }));
}

/** The places to mark, in the stretch of text whose distinct matches weigh the most. */
export function bestPassage(matches) {
  const sorted = matches.toSorted((a, b) => a.start - b.start);
  let best = { weight: 0, matches: [] };
  for (let first = 0, last = 0; first < sorted.length; first++) {
    while (last < sorted.length && sorted[last].start < sorted[first].start + WIDTH) last++;
    const near = sorted.slice(first, last);
    const weights = new Map();
    for (const { key, weight } of near) weights.set(key, Math.max(weight, weights.get(key) ?? 0));
    const weight = [...weights.values()].sort().reduce((sum, each) => sum + each);
    if (weight > best.weight) best = { weight, matches: near };
  }
  const places = [];
  for (const { start, end } of best.matches) {
    const previous = places.at(-1);
    if (previous && start <= previous.end) previous.end = Math.max(end, previous.end);
    else places.push({ start, end });
  }
  return places;
}

const UNSEARCHED = "h1, svg, math, nav, .headerlink, .kg-diagram, .kg-tabs, .kg-facts, .kg-relations, .kg-banner, .kg-missing > sup";

/** Marks the passage of this page that has these texts, and brings it into view. */
export async function markPassage(texts) {
  if (document.querySelector(".kg-tab")) await import("../tabs.js");
  const root = document.querySelector(".kg-note") ?? document.querySelector("article");
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const nodes = [];
  let text = "";
  while (walker.nextNode()) {
    const node = walker.currentNode;
    if (node.parentElement.closest(UNSEARCHED)) continue;
    nodes.push({ node, offset: text.length });
    text += node.data;
  }
  const matches = texts.flatMap((each) => occurrences(text, literal(each), each, 1));
  let first;
  // From the end, so that splitting a node leaves the earlier offsets as they were.
  for (const { start, end } of bestPassage(matches).reverse()) {
    for (const { node, offset } of nodes.toReversed()) {
      const [from, to] = [Math.max(start - offset, 0), Math.min(end - offset, node.length)];
      if (from >= to || !node.data.slice(from, to).trim()) continue;
      const range = new Range();
      range.setStart(node, from);
      range.setEnd(node, to);
      range.surroundContents((first = Object.assign(document.createElement("mark"), { className: "kg-passage" })));
      reveal(first);
    }
  }
  // Back and reload return to where the reader was.
  if (first && performance.getEntriesByType("navigation")[0]?.type === "navigate") {
    first.scrollIntoView({ block: "center" });
    first.tabIndex = -1;
    if (!document.activeElement.matches("input")) first.focus({ preventScroll: true });
  }
}

/** Opens the folded sections and tabs that hide an element. */
function reveal(element) {
  for (let each = element; each; each = each.parentElement) {
    if (each.matches("details")) each.open = true;
    if (each.matches(".kg-tab")) each.dispatchEvent(new Event("beforematch"));
  }
}
