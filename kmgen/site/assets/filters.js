// The filter form of lists and of the graph. A note must have one chosen value of each facet.

import { asked } from "./address.js";
import { element } from "./dom.js";

const LONG_MENU = 12;

export class Filters {
  /** Each of `items` has its values in `facets`. `changed` is called after every change. */
  constructor(form, items, changed) {
    Object.assign(this, { form, items, changed, facets: JSON.parse(form.dataset.facets ?? "[]") });
    this.inputs = [...form.querySelectorAll("input[name]")];
    this.chips = element("div", { className: "kg-chips" });
    this.inputs[0].after(...this.facets.map((facet) => this.menu(facet)));
    form.append(this.chips);
    this.load();
    form.addEventListener("input", ({ target }) => target.name && changed());
    form.addEventListener("submit", (event) => event.preventDefault());
    for (const menu of form.querySelectorAll("details")) dropDown(menu);
  }

  menu(facet) {
    const list = element("div", { role: "group", ariaLabel: facet.title });
    if (facet.options.length > LONG_MENU) {
      const find = element("input", { type: "text", placeholder: "Find…", ariaLabel: `Find in ${facet.title}` });
      find.oninput = () => {
        for (const { row, label } of facet.choices) row.hidden = !label.toLowerCase().includes(find.value.toLowerCase());
      };
      list.append(find);
    }
    Object.assign(facet, { list, choices: [], summary: element("summary", {}, facet.title) });
    for (const option of facet.options) addChoice(facet, ...option);
    const menu = element("details", { className: "kg-facet" }, facet.summary, list);
    menu.addEventListener("toggle", () => this.count(facet));
    return menu;
  }

  /** Takes the choices from the address. A value that no note has any more is still shown. */
  load() {
    const query = asked();
    for (const input of this.inputs) input.value = query.get(input.name) ?? input.value;
    for (const facet of this.facets) {
      const wanted = new Set(query.getAll(facet.name).filter(Boolean));
      for (const { box } of facet.choices) box.checked = wanted.delete(box.value);
      for (const value of wanted) addChoice(facet, value, value).checked = true;
    }
  }

  /** The choices, by their parameter in the address. */
  get choices() {
    const ticked = (facet) => facet.choices.filter(({ box }) => box.checked).map(({ box }) => box.value);
    return Object.fromEntries([
      ...this.inputs.map((input) => [input.name, input.value.trim()]),
      ...this.facets.map((facet) => [facet.name, ticked(facet)]),
    ]);
  }

  /** The items that pass every facet, or every other one than `except`. */
  passing(except) {
    const choices = this.choices;
    const used = this.facets.filter((facet) => facet !== except && choices[facet.name].length);
    return this.items.filter((item) => used.every(({ name }) => valuesOf(item, name).some((v) => choices[name].includes(v))));
  }

  count(facet) {
    const counts = new Map();
    for (const item of this.passing(facet)) {
      for (const value of valuesOf(item, facet.name)) counts.set(value, (counts.get(value) ?? 0) + 1);
    }
    for (const { box, count } of facet.choices) count.textContent = counts.get(box.value) ?? 0;
  }

  /** Shows the text of the result, and each choice as a button that removes it. */
  report(text) {
    const chip = (label, undo) => {
      const onclick = () => {
        undo();
        this.changed();
        this.form.querySelector("summary")?.focus();
      };
      return element("button", { type: "button", className: "kg-chip", ariaLabel: `Remove ${label}`, onclick }, label);
    };
    const ticked = this.facets.flatMap(({ title, choices }) =>
      choices.filter(({ box }) => box.checked).map(({ box, label }) => chip(`${title}: ${label}`, () => (box.checked = false))),
    );
    const dates = this.inputs.filter((input) => input.type === "date" && input.value);
    const chips = [...ticked, ...dates.map((input) => chip(`${input.parentNode.textContent.trim()} ${input.value}`, () => (input.value = "")))];
    this.chips.replaceChildren(...chips, ...(chips.length > 1 ? [this.resetButton("Clear all")] : []));
    this.form.querySelector("output").value = text;
  }

  resetButton(label) {
    const onclick = () => {
      this.form.reset();
      for (const { row } of this.facets.flatMap((facet) => facet.choices)) row.hidden = false;
      this.changed();
      this.inputs[0].focus();
    };
    return element("button", { type: "button", className: "kg-reset", onclick }, label);
  }

  emptyMessage() {
    const message = element("p", {}, "Nothing matches these filters.");
    return element("div", { className: "kg-empty", hidden: true }, message, this.resetButton("Reset filters"));
  }
}

const valuesOf = ({ facets }, name) => (Object.hasOwn(facets, name) ? facets[name] : []);

function addChoice(facet, value, label, nested) {
  const box = element("input", { type: "checkbox", name: facet.name, value });
  const count = element("span", { className: "kg-quiet", ariaHidden: "true" });
  const row = element("label", { className: nested ? "kg-facet__nested" : "" }, box, element("span", {}, label), count);
  facet.choices.push({ box, label, count, row });
  facet.list.append(row);
  return box;
}

/** Closes a menu on Escape, and when the focus or a click goes elsewhere. Keeps it on the screen. */
function dropDown(menu) {
  const [summary, list] = menu.children;
  for (const type of ["pointerdown", "focusin"]) {
    document.addEventListener(type, ({ target }) => menu.contains(target) || (menu.open = false));
  }
  menu.addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    menu.open = false;
    summary.focus();
  });
  menu.addEventListener("toggle", () => {
    const room = document.documentElement.clientWidth - 12 - menu.getBoundingClientRect().left;
    list.style.left = `${Math.min(0, room - list.offsetWidth)}px`;
  });
}
