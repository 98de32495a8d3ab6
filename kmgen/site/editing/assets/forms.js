// The forms that write: a new note, a typed link, and a decision's status.

import { element, matcher } from "../assets/kmgen/dom.js";
import { call, editorUrl, unsaved } from "./api.js";
import { action, dialog, field, go, guarded, say, select } from "./widgets.js";

const MOST_LISTED = 200;
const pairs = (values) => values.map((value) => [value, value]);

/** `replaces` is the decision that the new one will supersede, if any. */
export async function newNote(kind = "adr", replaces = null) {
  const known = await call("notes");
  const kinds = select("kind", Object.entries(known.kinds).sort(([a], [b]) => (b === kind) - (a === kind)));
  const title = element("input", { name: "title", required: true, autofocus: true, autocomplete: "off" });
  const templates = select("template", []);
  const folders = field("Folder", select("folder", pairs(known.decisionFolders)));
  const category = field("Category (optional)", element("input", { name: "category", autocomplete: "off" }));
  kinds.value = kind;
  kinds.onchange = () => {
    const fitting = Object.keys(known.templates).filter((name) => ["", kinds.value].includes(known.templates[name]));
    templates.replaceChildren(new Option("The folder's usual one", ""), ...fitting.map((name) => new Option(name)));
    templates.parentNode.hidden = !fitting.length;
    folders.hidden = folders.lastChild.disabled = kinds.value !== "adr" || known.decisionFolders.length < 2;
    category.hidden = category.lastChild.disabled = kinds.value !== "lesson";
  };
  const fields = [field("Title", title), field("Kind", kinds), field("Template", templates), folders, category];
  kinds.onchange();
  kinds.parentNode.hidden = Boolean(replaces);
  const around = known.decisionFolders.findLast((folder) => replaces?.path.startsWith(`${folder}/`));
  if (around) folders.lastChild.value = around;
  const heading = replaces ? `Supersede ${replaces.label}` : "New note";
  return dialog(heading, [...fields, ...(replaces ? [] : unfinished(known.notes))], "Create", async (values) => {
    const { path, warnings } = await call("create", values);
    const linking = replaces && call("link", { path, target: replaces.path, relation: "supersedes" });
    const next = await linking?.then(() => [`Accepting it will supersede ${replaces.label}.`], ({ message }) => [message]);
    say([`Created \`${path}\`.`, ...(next ?? []), ...warnings]);
    go(editorUrl(path));
  });
}

/** Links to the notes that no page leads to: drafts, and those with unsaved text. */
function unfinished(notes) {
  const labels = new Map(notes.map((note) => [note.path, note.label]));
  const rows = new Map([
    ...notes.filter((note) => note.draft && note.writable).map((note) => [note.path, "draft"]),
    ...unsaved.paths().map((path) => [path, "unsaved"]),
  ]);
  const row = ([path, state]) => element("li", {}, element("a", { href: editorUrl(path) }, labels.get(path) ?? path), " ", element("span", { className: "kg-badge" }, state));
  return rows.size ? [element("p", { className: "kg-label" }, "Or continue with"), element("ul", {}, ...[...rows].map(row))] : [];
}

/** A list of notes, with a box that narrows it. */
function notePicker(label, notes) {
  const list = element("select", { name: "target", size: 7, required: true });
  const find = element("input", { type: "text", autofocus: true, autocomplete: "off", placeholder: "Words of its title" });
  find.oninput = () => {
    const matches = matcher(find.value);
    const found = notes.filter((note) => matches(`${note.label} ${note.path}`)).slice(0, MOST_LISTED);
    list.replaceChildren(...found.map((note) => Object.assign(new Option(note.label, note.path), { title: note.path })));
    list.selectedIndex = find.value ? 0 : -1;
  };
  find.oninput();
  return [field("Find a note", find), field(label, list)];
}

/** `write(action, values, done)` makes the change, and tells the user. */
export async function addLink(path, write) {
  const { notes, relations } = await call("notes");
  const type = element("input", { name: "relation", required: true, placeholder: "Such as related, amends or caused-by", autocomplete: "off" });
  type.setAttribute("list", "kg-relations");
  const types = element("datalist", { id: "kg-relations" }, ...relations.map((name) => new Option(name)));
  const others = notes.filter((note) => note.shared && note.path !== path);
  const from = notes.find((note) => note.path === path);
  const fields = [...notePicker("Link to", others), field("Type of link", type), types];
  return dialog(`Link from ${from.label}`, fields, "Add link", (values) => write("link", { path, ...values }, "Linked."));
}

async function supersede(old, write) {
  const { notes } = await call("notes");
  const others = notes.filter((note) => note.kind === "adr" && note.shared && !note.retired && note.path !== old.path);
  const fresh = action("Write a new one", () => {
    guarded(() => newNote("adr", old))();
    fresh.closest("dialog").close();
  });
  const submit = ({ target }) => write("link", { path: old.path, target, relation: "superseded-by" }, "Recorded in the notes.");
  return dialog(`Supersede ${old.label}`, notePicker("Superseded by", others), "Supersede", submit, [fresh]);
}

/** The buttons that fit a decision's status. */
export function decisionButtons(note, write) {
  if (note.kind !== "adr") return [];
  const mark = (label, status) => action(label, guarded(() => write("mark", { path: note.path, status }, `Marked as ${status}.`)));
  const isOpen = !["accepted", "rejected", "deprecated", "superseded"].includes(note.status);
  return [
    ...(isOpen || note.status === "rejected" ? [mark("Accept", "accepted")] : []),
    ...(isOpen ? [mark("Reject", "rejected")] : []),
    ...(["rejected", "superseded"].includes(note.status) ? [] : [action("Supersede…", guarded(() => supersede(note, write)))]),
  ];
}
