// A search field and its results. Nothing of the index loads until the field is used.

import { asked, remember } from "./address.js";
import { counted, element, siteRoot } from "./dom.js";

const PAUSE_MS = 120;
const FILTERS = ["kind", "status", "tag", "collection"];
const [BEFORE, EXCERPT] = [40, 200];
const MAX_IN_ADDRESS = 500;
const engine = () => import("./search/results.js");

const marks = asked().getAll("mark").filter((text) => text.trim());
if (marks.length) import("./search/passages.js").then(({ markPassage }) => markPassage(marks));

export function mountSearch(box) {
  const input = box.querySelector("input");
  // Lists keep their own filter in `q`, so the header's field needs another name.
  const name = box.closest(".md-header") ? "search" : "q";
  const status = element("output");
  const bar = element("div", { className: "kg-results__bar" }, status);
  const list = element("div");
  const more = element("button", { className: "kg-button", type: "button", hidden: true }, "More");
  const panel = element("div", { className: "kg-results", hidden: true, tabIndex: -1 });
  panel.append(bar, list, more);
  box.append(panel);
  const given = asked();
  const filters = Object.fromEntries(FILTERS.map((each) => [each, given.get(`${name}.${each}`) ?? ""]));
  let found;
  let shown = 0;
  let latest = Promise.resolve();
  let turn = 0;

  function rememberQuery(query) {
    const chosen = FILTERS.map((each) => [`${name}.${each}`, query && filters[each]]);
    remember({ [name]: query.slice(0, MAX_IN_ADDRESS), ...Object.fromEntries(chosen) });
  }

  async function search() {
    const mine = ++turn;
    const query = input.value.trim();
    panel.hidden = !query;
    panel.ariaBusy = Boolean(query);
    if (!query) {
      list.replaceChildren();
      return rememberQuery("");
    }
    if (!list.children.length) status.value = "Searching…";
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    if (mine !== turn) return;
    if (!panel.hidden) rememberQuery(query);
    try {
      const chosen = Object.fromEntries(Object.entries(filters).filter(([, value]) => value));
      const answer = await (await engine()).search(query, chosen);
      const rows = await resultRows(answer, 0);
      if (mine !== turn) return;
      [found, shown] = [answer, 1];
      showChoices(bar, answer.facets, filters);
      list.replaceChildren(...rows);
      more.hidden = shown >= answer.pages.length;
      status.value = summary(answer, Object.keys(chosen).length);
      panel.ariaBusy = false;
    } catch {
      if (mine === turn) fail();
    }
  }

  function fail() {
    list.replaceChildren();
    more.hidden = true;
    panel.ariaBusy = false;
    status.value = "The search index did not load. Try reloading the page.";
  }

  async function showMore() {
    const mine = turn;
    const rows = await resultRows(found, shown++);
    if (mine !== turn) return;
    list.append(...rows);
    rows[0]?.focus();
    more.hidden = shown >= found.pages.length;
  }

  function close() {
    panel.hidden = true;
    rememberQuery("");
  }

  function onKey(event) {
    const stops = [input, ...list.children, ...(more.hidden ? [] : [more])];
    const at = stops.indexOf(event.target);
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing) return;
    if (step && at >= 0) {
      event.preventDefault();
      latest.then(() => (at ? stops[at + step] : step > 0 && list.firstChild)?.focus?.());
    } else if (event.key === "Enter" && at === 0) {
      latest.then(() => list.firstChild?.click());
    } else if (event.key === "Escape") {
      document.activeElement.blur();
      close();
    }
  }

  box.addEventListener("input", ({ target }) => {
    if (target !== input) filters[target.name] = target.value;
    latest = search();
  });
  box.addEventListener("keydown", onKey);
  // A failure here mostly means a new deployment, which a fresh search picks up.
  more.addEventListener("click", () => showMore().catch(search));
  box.addEventListener("focusin", () => {
    if (panel.hidden && input.value.trim()) latest = search();
    engine().then(({ loadIndex }) => loadIndex()).catch(() => {});
  });
  box.addEventListener("focusout", (event) => {
    if (!box.contains(event.relatedTarget) && document.hasFocus()) close();
  });
  if (given.get(name)) {
    input.value ||= given.get(name);
    input.focus({ preventScroll: true });
  }
  // Someone may have typed before this script arrived.
  if (input.value && panel.hidden && document.activeElement === input) latest = search();
}

function summary({ count, corrections }, filters) {
  if (!count) return filters ? "No note matches with these filters" : "No note matches";
  const changes = [...corrections].map(([word, meant]) => `“${meant}” instead of “${word}”`);
  return counted(count, "result") + (changes.length ? `, for ${changes.join(" and ")}` : "");
}

function showChoices(bar, facets, filters) {
  for (const name of FILTERS) {
    // A value from the address stays on show, even if no note has it any more.
    const values = [...new Set([...(facets[name] ?? []), filters[name]])].filter(Boolean);
    // Every note has a kind and a collection, so a single one narrows nothing.
    const least = filters[name] || name === "status" || name === "tag" ? 1 : 2;
    let select = bar.querySelector(`[name=${name}]`);
    if (!select && values.length < least) continue;
    select ??= bar.appendChild(element("select", { name, ariaLabel: `Filter by ${name}` }));
    if (String([...select.options].map((option) => option.value)) === String(["", ...values])) continue;
    select.replaceChildren(new Option(`Any ${name}`, ""), ...values.map((value) => new Option(value, value)));
    select.value = filters[name];
  }
}

async function resultRows(answer, page) {
  const results = (await answer.pages[page]?.()) ?? [];
  return results.flatMap((result) => [resultRow(result, answer), ...result.successors.map(successorRow)]);
}

function resultRow({ note, places }, { facets, words }) {
  const address = new URL(`./${note.url}`, siteRoot);
  const texts = places.map(({ start, end }) => note.text.slice(start, end));
  // The index keeps only the start of a very long note, so its page looks for the words itself.
  for (const text of new Set(!texts.length && note.isCut ? words : texts)) address.searchParams.append("mark", text);
  const title = element("strong", { className: `kg-kind kg-kind--${note.kind}` }, note.title);
  const row = element("a", { className: "kg-result", href: address }, title);
  if (note.status) row.append(element("span", { className: `kg-badge kg-badge--${note.status}` }, note.statusWord));
  if (facets.collection?.length > 1 && note.collection) row.append(element("small", {}, note.collection));
  row.append(element("p", {}, ...(places.length ? excerpt(note.text, places) : [note.summary])));
  return row;
}

function successorRow({ url, title }) {
  return element("a", { className: "kg-successor", href: new URL(`./${url}`, siteRoot) }, `Superseded by ${title}`);
}

function excerpt(text, places) {
  const from = Math.max(places[0].start - BEFORE, 0);
  const to = Math.max(from + EXCERPT, places.at(-1).end);
  let at = from;
  const pieces = places.flatMap(({ start, end }) => {
    const between = text.slice(at, start);
    at = end;
    return [between, element("mark", {}, text.slice(start, end))];
  });
  // Cut at a space, where the language has any.
  if (from) pieces[0] = `…${pieces[0].replace(/^\S* (?:· )?/, "")}`;
  const rest = text.slice(at, to);
  return [...pieces, to < text.length ? `${rest.replace(/ \S*$/, "")}…` : rest];
}
