// Turns each run of titled sections into tabs, as in the ARIA Authoring Practices.

import { element } from "./dom.js";

let count = 0;

function mount(panels) {
  const list = element("div", { className: "kg-tabs", role: "tablist" });
  const tabs = panels.map((panel) => {
    const title = panel.querySelector(".kg-tab__title");
    const id = `kg-tab-${++count}`;
    const tab = element("button", { id, type: "button", role: "tab", textContent: title?.textContent });
    tab.setAttribute("aria-controls", `${id}-panel`);
    Object.assign(panel, { id: `${id}-panel`, role: "tabpanel" }).setAttribute("aria-labelledby", id);
    return tab;
  });
  const select = (chosen) =>
    tabs.forEach((tab, index) => {
      tab.ariaSelected = index === chosen;
      tab.tabIndex = panels[index].tabIndex = index === chosen ? 0 : -1;
      // The browser's own search, and a link to a heading, can still open it.
      panels[index].hidden = index !== chosen && "until-found";
    });
  tabs.forEach((tab, index) => {
    tab.addEventListener("click", () => select(index));
    panels[index].addEventListener("beforematch", () => select(index));
    tab.addEventListener("keydown", (event) => {
      const next = { ArrowLeft: index - 1, ArrowRight: (index + 1) % tabs.length, Home: 0, End: -1 }[event.key];
      if (next === undefined || event.altKey || event.metaKey) return;
      event.preventDefault();
      tabs.at(next).focus();
      tabs.at(next).click();
    });
  });
  list.append(...tabs);
  panels[0].before(list);
  select(Math.max(panels.findIndex((panel) => panel.querySelector(":target")), 0));
}

export function mountTabs() {
  for (const first of document.querySelectorAll(".kg-tab:not([role], .kg-tab + .kg-tab)")) {
    const panels = [first];
    while (panels.at(-1).nextElementSibling?.matches(".kg-tab")) panels.push(panels.at(-1).nextElementSibling);
    mount(panels);
  }
}

mountTabs();
