// Adds the editor's buttons to the pages of the site.

import { element, siteRoot } from "../assets/kmgen/dom.js";
import { call, editorUrl, unsaved } from "./api.js";
import { addLink, decisionButtons, newNote } from "./forms.js";
import { action, guarded, say, sayError } from "./widgets.js";

const start = (kind) => guarded(() => newNote(kind))();
const editLink = ({ path }) => element("a", { className: "kg-action", href: editorUrl(path) }, unsaved.get(path) ? "Edit (unsaved text)" : "Edit");

async function write(name, values, done) {
  const { changed, warnings } = await call(name, values);
  say([changed.length ? done : "The notes say so already.", ...warnings]);
}

document.querySelector(".md-header .kg-search").before(Object.assign(action("New note", () => start()), { id: "kg-new-note" }));

// Here a note is written on this computer, and not on the git host.
for (const link of document.querySelectorAll(".kg-new a")) {
  link.onclick = (event) => {
    event.preventDefault();
    start(link.textContent.includes("lesson") ? "lesson" : "adr");
  };
}

const explorer = document.querySelector(".kg-explorer");
if (explorer || document.querySelector(".md-content__inner > .kg-note")) {
  const known = call("notes").then(
    ({ notes }) => notes,
    (error) => {
      sayError(error);
      return [];
    },
  );
  const linkButton = ({ path }) => action("Add link…", guarded(() => addLink(path, write)));
  const buttons = (note, ...first) => {
    const children = note.writable ? [...first, linkButton(note), editLink(note)] : [element("span", { className: "kg-quiet" }, "Only Markdown can be edited here.")];
    return element("div", { className: "kg-actions kg-actions--note" }, ...children);
  };
  if (explorer) {
    const offer = async () => {
      const notes = await known;
      const note = notes.find(({ path }) => path === new URLSearchParams(location.search).get("note"));
      explorer.querySelector(".kg-actions")?.remove();
      if (note) explorer.querySelector(".kg-explorer__panel h2")?.after(buttons(note));
    };
    explorer.addEventListener("kmgen:select", offer);
    offer();
  } else {
    const here = location.pathname.replace(/index\.html$/, "");
    const note = (await known).find(({ url }) => url && decodeURI(new URL(url, siteRoot).pathname) === decodeURI(here));
    if (note) document.querySelector(".kg-crumbs").before(buttons(note, ...decisionButtons(note, write)));
  }
}
