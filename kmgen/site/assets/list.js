// Sorts and filters a table of notes, or the timeline.

import { asked, keepPlace, remember } from "./address.js";
import { matcher } from "./dom.js";
import { Filters } from "./filters.js";
import { numberFirst, numberMatcher } from "./numbers.js";

const PAGE_SIZE = 200;

export function mountList(list) {
  const body = list.querySelector("tbody");
  const more = list.querySelector(":scope > .kg-button");
  const heads = [...list.querySelectorAll("[data-sort]")];
  const rows = [...list.querySelectorAll("tbody > tr, .kg-timeline > li")].map((row, order) => ({
    ...row.dataset,
    row,
    order,
    text: row.textContent,
    code: row.querySelector(".kg-code")?.textContent,
    facets: JSON.parse(row.dataset.facets ?? "{}"),
  }));
  let sort = asked().get("sort") ?? "";
  let limit = Math.max(Number(asked().get("limit")) || 0, PAGE_SIZE);
  const filters = new Filters(list.querySelector("form"), rows, () => update(PAGE_SIZE));
  const empty = filters.emptyMessage();
  more.before(empty);

  function show() {
    const { q, from, to } = filters.choices;
    const matches = matcher(q);
    const inRange = ({ date }) => (!from || date >= from) && (!to || (date && date.slice(0, 10) <= to));
    const passing = filters.passing().filter(inRange);
    // The timeline can't put a record first, so there a number shows that record alone.
    const isNamed = numberMatcher(q);
    const alone = !body && passing.some((each) => isNamed(each.code));
    const fitting = numberFirst(q, passing, (each) => each.code, (each) => !alone && matches(each.text));
    const shown = new Set(fitting.slice(0, limit));
    for (const each of rows) each.row.hidden = !shown.has(each);
    body?.append(...[...shown].map((each) => each.row));
    more.hidden = fitting.length <= limit;
    empty.hidden = fitting.length > 0;
    filters.report(`${fitting.length} of ${rows.length}`);
    for (const tab of document.querySelectorAll(".kg-views a")) tab.search = location.search;
    return fitting;
  }

  function reorder() {
    const key = sort.replace("-", "");
    const sign = sort.startsWith("-") ? -1 : 1;
    for (const head of heads) {
      head.ariaSort = head.dataset.sort !== key ? null : sign > 0 ? "ascending" : "descending";
    }
    // Rows without a value come last in either direction.
    const lacking = (a, b) => (a[key] === "") - (b[key] === "");
    const byValue = (a, b) => sign * ((a[key] > b[key]) - (a[key] < b[key]));
    rows.sort((a, b) => lacking(a, b) || byValue(a, b) || a.order - b.order);
  }

  function update(count) {
    limit = count;
    remember({ ...filters.choices, sort, limit: limit > PAGE_SIZE && limit });
    return show();
  }

  for (const head of heads) {
    head.addEventListener("click", () => {
      const key = head.dataset.sort;
      const [first, second] = key === "date" ? [`-${key}`, key] : [key, `-${key}`];
      sort = (sort || "order") === first ? second : first;
      reorder();
      update(PAGE_SIZE);
    });
  }
  more.addEventListener("click", () => {
    const [first, place] = [limit, scrollY];
    update(limit + PAGE_SIZE)[first].row.querySelector("a").focus({ preventScroll: true });
    scrollTo(0, place);
  });
  if (sort && heads.length) reorder();
  show();
  const place = keepPlace(() => scrollY);
  if (place) scrollTo(0, place);
}
