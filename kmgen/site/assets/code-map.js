// Answers for a file's path as `kmgen brief` does, from the expressions that kmgen wrote.

import { asked, remember } from "./address.js";
import { counted, matcher } from "./dom.js";

const map = document.querySelector(".kg-code-map");
const form = map.querySelector("form");
const table = map.querySelector("table");
const rows = [...table.tBodies[0].rows].map((row) => ({
  row,
  text: [...row.querySelectorAll("td > code, div > a")].map((each) => each.textContent).join(" "),
}));
const answers = [...map.querySelectorAll("[data-applies]")].map((item) => {
  const { globs, files } = JSON.parse(item.dataset.applies);
  const rules = globs.map(([glob, source]) => ({ glob, test: new RegExp(`^${source}`, "s") }));
  return { item, rules, files };
});

function reason({ rules, files }, path) {
  if (files.includes(path)) return "is cited in this file";
  const glob = rules.findLast(({ test }) => test.test(path))?.glob;
  return glob && !glob.startsWith("!") ? `governs ${glob}` : "";
}

function show() {
  const typed = form.q.value.trim();
  const path = typed.replaceAll("\\", "/").replace(/^\.?\/|:\d+(:\d+)?$/g, "");
  const notes = new Set();
  for (const answer of answers) {
    const { item } = answer;
    const why = path && !notes.has(item.dataset.note) ? reason(answer, path) : "";
    item.style.display = why ? "" : "none";
    item.hidden = !why;
    item.querySelector(".kg-reason").textContent = why;
    if (why) notes.add(item.dataset.note);
  }
  // Anything else, such as a folder or a word of a title, narrows the table.
  const matches = matcher(typed);
  for (const { row, text } of rows) row.hidden = notes.size > 0 || !matches(text);
  const listed = rows.filter(({ row }) => !row.hidden).length;
  table.style.display = listed ? "" : "none";
  form.querySelector("output").value = notes.size
    ? `${counted(notes.size, "note")} for this path`
    : listed
      ? `${listed} of ${counted(rows.length, "path")}`
      : "No note applies to this path";
}

form.addEventListener("input", () => {
  show();
  remember({ q: form.q.value });
});
form.addEventListener("submit", (event) => event.preventDefault());
form.q.value ||= asked().get("q") ?? "";
show();
