// The menu and the table of contents, on a narrow screen and by keyboard.

import { element } from "./dom.js";

const wide = matchMedia("(min-width: 76.25em)");

export function mountMenu() {
  const [drawer, button, sidebar] = ["#__drawer", ".kg-menu-button", ".kg-sidebar"].map((each) => document.querySelector(each));
  if (!sidebar) return button?.remove();
  const set = (open) => {
    drawer.checked = open;
    button.ariaExpanded = open;
  };
  button.onclick = () => {
    set(!drawer.checked);
    if (drawer.checked) sidebar.querySelector("a").focus({ preventScroll: true });
  };
  drawer.addEventListener("change", () => set(drawer.checked));
  addEventListener("pageshow", ({ persisted }) => persisted && set(false));
  sidebar.addEventListener("focusout", ({ relatedTarget: next }) => next && next !== button && !sidebar.contains(next) && set(false));
  addEventListener("keydown", ({ key }) => {
    if (key !== "Escape" || !drawer.checked) return;
    set(false);
    button.focus();
  });
  revealCurrentPage(sidebar);
}

/** Scrolls to the page's link whenever the theme resizes the sidebar. A drawer opens at its top. */
function revealCurrentPage(sidebar) {
  const [entry, pane] = [sidebar.querySelector(".kg-tree [aria-current]"), sidebar.parentNode];
  if (!entry) return;
  const sizing = new ResizeObserver(() => {
    const below = entry.getBoundingClientRect().bottom - pane.getBoundingClientRect().bottom;
    if (!wide.matches) pane.scrollTop = 0;
    else if (below > 0) pane.scrollTop += below + pane.clientHeight / 3;
  });
  sizing.observe(pane);
  pane.addEventListener("pointerenter", () => sizing.disconnect());
}

/** Repeats the contents under the title, for screens that have no room beside the note. */
export function mountContents() {
  const list = document.querySelector(".kg-contents ul")?.cloneNode(true);
  if (!list || list.children.length < 2) return;
  list.removeAttribute("data-md-component");
  for (const link of list.querySelectorAll("a")) link.className = "";
  const contents = element("details", { className: "kg-toc" }, element("summary", {}, "On this page"), list);
  (document.querySelector(".kg-facts") ?? document.querySelector("h1")).after(contents);
}

/** Lets the keyboard scroll whatever is too wide for the page. */
export function mountScrollers() {
  const sizing = new ResizeObserver((entries) => {
    for (const { target } of entries) if (target.scrollWidth > target.clientWidth) target.tabIndex = 0;
  });
  for (const each of document.querySelectorAll(".md-typeset :is(pre, pre > code, table, .md-typeset__scrollwrap)")) sizing.observe(each);
}

/** The theme puts each copy button in a `nav`, which a screen reader would list as a landmark. */
export function hideCodeLandmarks() {
  const hide = () => document.querySelectorAll("nav.md-code__nav:not([role])").forEach((nav) => (nav.role = "none"));
  const changes = new MutationObserver(hide);
  for (const block of document.querySelectorAll("pre")) changes.observe(block, { childList: true });
  hide();
}
