// Runs on every page, and loads the rest only where it is needed.

import { hideCodeLandmarks, mountContents, mountMenu, mountScrollers } from "./navigation.js";
import { mountSearch } from "./search.js";

document.querySelectorAll(".kg-search").forEach(mountSearch);
mountMenu();
mountContents();
mountScrollers();
hideCodeLandmarks();

const list = document.querySelector(".kg-list");
if (list) import("./list.js").then(({ mountList }) => mountList(list));
if (document.querySelector(".kg-tab")) import("./tabs.js");
if (document.querySelector(".kg-diagram")) import("./diagrams.js");
const images = document.querySelectorAll(".md-content img");
if (images.length) import("./figures.js").then(({ mountImage }) => images.forEach(mountImage));

const field = document.querySelector(".md-header .kg-search > input");
addEventListener("keydown", (event) => {
  // On a Mac, Ctrl+K in the editor deletes to the end of the line.
  if (event.defaultPrevented) return;
  const typing = event.target.isContentEditable || event.target.matches?.("input:not([type=radio], [type=checkbox]), select, textarea");
  if ((event.key === "/" && !typing) || (event.key === "k" && (event.ctrlKey || event.metaKey))) {
    event.preventDefault();
    field?.focus();
    field?.select();
  }
});

// A new note is dated the day that the reader starts it. File names have three forms of date.
for (const link of document.querySelectorAll(".kg-new [data-date]")) {
  const forms = (date) => [date, date.replaceAll("-", ""), date.replace("-", "").slice(0, 6)];
  const [given, today] = [forms(link.dataset.date), forms(new Date().toLocaleDateString("sv"))];
  link.search = link.search.replace(new RegExp(given.join("|"), "g"), (found) => today[given.indexOf(found)]);
}
