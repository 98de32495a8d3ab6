// A search field over Pagefind's index. Nothing of the index loads until the field is used.

import { counted, element, siteRoot } from "./dom.js";

const PAGE_SIZE = 6;
const FILTERS = ["kind", "status", "tag"];
// Scripts without spaces are indexed a character at a time. See search.py.
const UNSPACED = "[\\u3040-\\u30ff\\u3400-\\u9fff]";
let loading;

function loadIndex() {
  loading ??= import(new URL("pagefind/pagefind.js", siteRoot)).then(async (pagefind) => {
    await pagefind.options({ baseUrl: decodeURI(siteRoot.pathname), excerptLength: 24 });
    return { pagefind, filters: await pagefind.filters() };
  });
  return loading;
}

export function mountSearch(box) {
  const input = box.querySelector("input");
  const status = element("output");
  const bar = element("div", { className: "kg-results__bar" }, status);
  const list = element("div");
  const more = element("button", { className: "kg-button", type: "button", hidden: true }, "More");
  const panel = element("div", { className: "kg-results", hidden: true, tabIndex: -1 });
  panel.append(bar, list, more);
  box.append(panel);
  let unshown = [];
  let latest = Promise.resolve();
  let turn = 0;

  async function search() {
    const mine = ++turn;
    panel.hidden = !input.value.trim();
    if (panel.hidden) return list.replaceChildren();
    if (!list.children.length) status.value = "Searching…";
    try {
      const { pagefind, filters } = await loadIndex();
      if (bar.children.length === 1) bar.append(...choices(filters));
      const chosen = [...bar.querySelectorAll("select")].filter((each) => each.value);
      const wanted = Object.fromEntries(chosen.map((each) => [each.name, each.value]));
      await new Promise((resolve) => setTimeout(resolve, 90));
      if (mine !== turn) return;
      const { results } = await pagefind.search(asIndexed(input.value.trim()), { filters: wanted });
      const rows = await Promise.all(results.slice(0, PAGE_SIZE).map(resultRow));
      if (mine !== turn) return;
      unshown = results.slice(PAGE_SIZE);
      list.replaceChildren(...rows);
      more.hidden = !unshown.length;
      status.value = results.length ? counted(results.length, "result") : "No note matches";
    } catch {
      loading = undefined;
      status.value = "The search index did not load. Try reloading the page.";
    }
  }

  async function showMore() {
    const mine = turn;
    const rows = await Promise.all(unshown.splice(0, PAGE_SIZE).map(resultRow));
    if (mine !== turn) return;
    list.append(...rows);
    rows[0]?.focus();
    more.hidden = !unshown.length;
  }

  function onKey(event) {
    const stops = [input, ...list.children, ...(more.hidden ? [] : [more])];
    const at = stops.indexOf(event.target);
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing) return;
    if (step && at >= 0) {
      event.preventDefault();
      stops[at + step]?.focus();
    } else if (event.key === "Enter" && at === 0) {
      latest.then(() => list.firstChild?.click());
    } else if (event.key === "Escape") {
      document.activeElement.blur();
    }
  }

  box.addEventListener("input", () => (latest = search()));
  box.addEventListener("keydown", onKey);
  more.addEventListener("click", showMore);
  box.addEventListener("focusin", () => {
    panel.hidden = !input.value.trim();
    loadIndex().catch(() => (loading = undefined));
  });
  box.addEventListener("focusout", (event) => {
    if (!box.contains(event.relatedTarget) && document.hasFocus()) panel.hidden = true;
  });
  // Someone may have typed before this script arrived.
  if (input.value && document.activeElement === input) latest = search();
}

function asIndexed(query) {
  const spaced = query.replace(new RegExp(UNSPACED, "g"), " $& ").replace(/\s+/g, " ").trim();
  return new RegExp(`^${UNSPACED}{2,}$`).test(query) ? `"${spaced}"` : spaced;
}

function asWritten(excerpt) {
  const gap = `(?<=${UNSPACED}(?:</mark>)?) | (?=(?:<mark>)?${UNSPACED})`;
  return excerpt.replace(new RegExp(gap, "g"), "");
}

function choices(filters) {
  // Every note has a kind, so a filter with one kind is useless.
  const narrows = (name) => Object.keys(filters[name] ?? {}).length > (name === "kind" ? 1 : 0);
  return FILTERS.filter(narrows).map((name) => {
    const options = Object.keys(filters[name]).map((value) => new Option(value, value));
    const label = `Filter by ${name}`;
    return element("select", { name, ariaLabel: label }, new Option(`Any ${name}`, ""), ...options);
  });
}

async function resultRow(result) {
  const { url, meta, excerpt } = await result.data();
  const kind = meta.kind ?? "note";
  const title = element("strong", { className: `kg-kind kg-kind--${kind}` }, meta.title);
  const row = element("a", { className: "kg-result", href: url }, title);
  if (meta.status && meta.status !== "other") {
    row.append(element("span", { className: `kg-badge kg-badge--${meta.status}` }, meta.status));
  }
  row.append(element("p", {}, ...highlighted(asWritten(excerpt), meta.title)));
  return row;
}

/** An excerpt is HTML made from a note's text, so only its marks are taken as markup. */
function highlighted(excerpt, title) {
  const entities = { "&lt;": "<", "&gt;": ">", "&amp;": "&" };
  const pieces = excerpt
    .split(/<\/?mark>/)
    .map((piece) => piece.replace(/&(?:lt|gt|amp);/g, (entity) => entities[entity]));
  // The row has just shown the title, in which the excerpt may begin.
  const words = (/[.!?]$/.test(title) ? `${title} ` : `${title}. `).split(/(?<= )/);
  const endings = words.map((_, start) => words.slice(start).join(""));
  let repeated = endings.find((ending) => pieces.join("").startsWith(ending))?.length ?? 0;
  return pieces.map((piece, index) => {
    const text = piece.slice(Math.max(repeated, 0));
    repeated -= piece.length;
    return index % 2 && text ? element("mark", {}, text) : text;
  });
}
