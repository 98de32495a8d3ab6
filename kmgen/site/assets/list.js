// Sorts and filters a table of notes. The choices live in the address, so a view can be shared.

import { matcher } from "./dom.js";

const PAGE_SIZE = 200;

export function mountList(list) {
  const form = list.querySelector("form");
  const body = list.querySelector("tbody");
  const more = list.querySelector(".kg-button");
  const heads = [...list.querySelectorAll("[data-sort]")];
  const rows = [...body.rows].map((row, order) => ({
    ...row.dataset,
    row,
    order,
    text: row.textContent,
    tags: [...row.querySelectorAll(".kg-tag")].map((tag) => tag.textContent),
  }));
  const asked = new URLSearchParams(location.search);
  let sort = asked.get("sort") ?? "";
  let limit = PAGE_SIZE;

  function show() {
    const wanted = Object.fromEntries(new FormData(form));
    const fitting = rows.filter(fits(wanted));
    const shown = new Set(fitting.slice(0, limit));
    for (const each of rows) each.row.hidden = !shown.has(each);
    more.hidden = fitting.length <= limit;
    form.querySelector("output").value = `${fitting.length} of ${rows.length}`;
    return wanted;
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
    const sorted = new DocumentFragment();
    for (const each of rows) sorted.append(each.row);
    body.append(sorted);
  }

  function update() {
    limit = PAGE_SIZE;
    const query = new URLSearchParams(Object.entries({ ...show(), sort }).filter(([, v]) => v));
    history.replaceState(null, "", query.size ? `?${query}` : location.pathname);
  }

  for (const head of heads) {
    head.addEventListener("click", () => {
      const key = head.dataset.sort;
      const [first, second] = key === "date" ? [`-${key}`, key] : [key, `-${key}`];
      sort = (sort || "order") === first ? second : first;
      reorder();
      update();
    });
  }
  form.addEventListener("input", update);
  form.addEventListener("submit", (event) => event.preventDefault());
  more.addEventListener("click", () => {
    limit += PAGE_SIZE;
    show();
  });
  for (const field of form.querySelectorAll("[name]")) field.value ||= asked.get(field.name) ?? "";
  if (sort) reorder();
  show();
}

function fits({ q, status, tag, category, from, to }) {
  const matches = matcher(q);
  return (each) =>
    matches(each.text) &&
    (!status || each.status === status) &&
    (!tag || each.tags.includes(tag)) &&
    (!category || each.category === category) &&
    (!from || each.date >= from) &&
    (!to || (each.date && each.date.slice(0, 10) <= to));
}
