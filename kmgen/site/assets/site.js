// Runs on every page, and loads the rest only where it is needed.

import { mountSearch } from "./search.js";

document.querySelectorAll(".kg-search").forEach(mountSearch);

const list = document.querySelector(".kg-list");
if (list) import("./list.js").then(({ mountList }) => mountList(list));
if (document.querySelector(".kg-tab")) import("./tabs.js");
if (document.querySelector(".kg-diagram")) import("./diagrams.js");

const field = document.querySelector(".md-header .kg-search > input");
addEventListener("keydown", (event) => {
  const typing = event.target.matches?.("input:not([type=radio], [type=checkbox]), select, textarea");
  if ((event.key === "/" && !typing) || (event.key === "k" && (event.ctrlKey || event.metaKey))) {
    event.preventDefault();
    field?.focus();
    field?.select();
  }
});

// Scroll the current page's link into view whenever the theme resizes the sidebar.
const entry = document.querySelector(".kg-tree [aria-current]");
const pane = entry?.closest(".md-sidebar__scrollwrap");
if (pane) {
  const sizing = new ResizeObserver(() => {
    const below = entry.getBoundingClientRect().bottom - pane.getBoundingClientRect().bottom;
    if (below > 0) pane.scrollTop += below + pane.clientHeight / 2;
  });
  sizing.observe(pane);
  pane.addEventListener("pointerenter", () => sizing.disconnect());
}
