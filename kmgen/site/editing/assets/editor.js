// The editor's page. `base` is the file's text as it was last read or saved.

import { counted, element, siteRoot } from "../assets/kmgen/dom.js";
import { call, onNewToken, unsaved } from "./api.js";
import { decisionButtons } from "./forms.js";
import { compare, createEditor, goToLine, keepingCursor, markFindings, setText, startLink, wrapSelection } from "./text-editor.js";
import { action, dialog, say, sayError, worded } from "./widgets.js";

const PAUSE_MS = 250;
const MAX_IMAGE_MB = 5;
const root = document.querySelector(".kg-editor");
const parts = Object.fromEntries([...root.querySelectorAll("[data-part]")].map((each) => [each.dataset.part, each]));
const path = new URLSearchParams(location.search).get("note") ?? "";
const text = () => view.state.doc.toString();
let view, base, timer, shown, stored;
let links = [];
let queue = Promise.resolve();

/** Runs requests one at a time, so that none acts on the text from before another's reply. */
function inTurn(work) {
  const result = queue.then(work);
  queue = result.catch(() => {});
  return result;
}

function notice(message, ...buttons) {
  parts.notice.hidden = !message;
  if (parts.notice.firstChild?.textContent === message?.replaceAll("`", "")) return;
  parts.notice.replaceChildren(...(message ? [element("p", {}, ...worded(message)), ...buttons] : []));
}

/** Stores unsaved text in the browser. */
function keep() {
  const isDirty = text() !== base;
  let state = isDirty ? "Unsaved, kept in this browser" : "Saved";
  try {
    if (isDirty) unsaved.set(path, (stored = { base, text: text() }));
    // Another tab may have stored its own text since.
    else if (stored && unsaved.get(path)?.text === stored.text) unsaved.delete(path);
  } catch {
    stored = null;
    state = "Unsaved, and too large to keep in this browser";
  }
  if (parts.state.textContent !== state) parts.state.textContent = state;
  parts.discard.hidden = !isDirty;
  parts.state.classList.toggle("kg-editor__dirty", isDirty);
}

function changed() {
  keep();
  clearTimeout(timer);
  timer = setTimeout(() => inTurn(refresh), PAUSE_MS);
}

/** Follows the file on disk, and renders and checks the text. */
async function refresh() {
  clearTimeout(timer);
  try {
    const { text: disk } = await call("open", { path });
    if (disk !== base && [base, disk].includes(text())) {
      base = disk;
      setText(view, disk);
      keep();
    }
    const sent = text();
    const reply = await call("preview", { path, text: sent });
    if (sent === text()) show(reply);
    notice(disk === base ? null : "This file changed on disk after you opened it.", action("Compare", () => resolve(disk)));
  } catch (error) {
    notice(error.message);
    parts.count.textContent = "Not checked";
    if (shown) shown.findings = null;
  }
}

function show(note) {
  const differs = (...keys) => keys.some((key) => JSON.stringify(note[key]) !== JSON.stringify(shown?.[key]));
  root.querySelector("h1").textContent = note.label;
  document.title = `Edit ${note.label}`;
  Object.assign(parts.view, { hidden: !note.url, href: new URL(note.url ?? "", siteRoot) });
  if (differs("html", "label", "kind", "word", "date")) showPreview(note);
  if (differs("kind", "status", "label")) {
    const hadFocus = parts.decision.contains(document.activeElement);
    parts.decision.replaceChildren(...decisionButtons({ ...note, path }, write));
    if (hadFocus) parts.save.focus();
  }
  for (const name of ["tags", "governs"]) if (differs(name)) showItems(name, note[name]);
  markFindings(view, note.findings);
  if (differs("findings")) keepingCursor(view, () => showFindings(note.findings));
  shown = note;
}

async function showPreview({ html, label, anchor, kind, kindName, status, word, date }) {
  const facts = [element("span", { className: `kg-kind kg-kind--${kind}` }, kindName), date ?? ""];
  if (status) facts.splice(1, 0, element("span", { className: `kg-badge kg-badge--${status}` }, word));
  // The server has sanitised it, as for any page.
  parts.preview.innerHTML = html;
  parts.preview.prepend(element("h1", anchor ? { id: anchor } : {}, label), element("div", { className: "kg-facts" }, element("span", {}, ...facts)));
  for (const link of parts.preview.querySelectorAll("a:not([href^='#'])")) link.target = "_blank";
  for (const wide of parts.preview.querySelectorAll("pre > code, table")) wide.tabIndex = 0;
  if (html.includes("kg-tab")) (await import("../assets/kmgen/tabs.js")).mountTabs();
  if (html.includes("kg-diagram")) (await import("../assets/kmgen/diagrams.js")).drawDiagrams();
}

function showFindings(findings) {
  const blocking = findings.filter((each) => each.blocks).length;
  parts.count.textContent = findings.length ? counted(findings.length, "finding") + (blocking ? `, ${blocking} to fix before saving` : "") : "No findings";
  const row = ({ line, severity, message }) => {
    const level = element("span", { className: `kg-badge kg-badge--${severity === "error" ? "rejected" : "proposed"}` }, severity);
    const button = element("button", { type: "button", onclick: () => goToLine(view, line) }, level, element("span", {}, `Line ${line}: `, ...worded(message)));
    return element("li", {}, button);
  };
  parts.findings.replaceChildren(...findings.map(row));
}

function showItems(name, items) {
  const form = root.querySelector(`[data-field=${name}]`);
  const chip = (item) => {
    const onclick = () => {
      form.querySelector("input").focus();
      changeField(name, { remove: item }).catch(sayError);
    };
    return element("button", { type: "button", ariaLabel: `Remove ${item}`, onclick }, item);
  };
  form.querySelector("span").replaceChildren(...items.map(chip));
}

const changeField = (field, change) =>
  inTurn(async () => {
    let sent, reply;
    // Text that was typed meanwhile must not be replaced.
    while (sent !== text()) reply = await call("field", { path, text: (sent = text()), field, ...change });
    setText(view, reply.text);
    if (reply.warnings.length) say(reply.warnings);
  });

async function save() {
  const sent = text();
  try {
    const { written } = await call("save", { path, base, text: sent });
    base = sent;
    keep();
    return written;
  } catch (error) {
    if (error.disk === undefined) throw error;
    if (sent !== base) {
      resolve(error.disk);
      throw error;
    }
    // Nothing was typed, so the editor can follow the file.
    await refresh();
    return false;
  }
}

const saveAndSay = () =>
  inTurn(save).then(
    (written) => say([written ? "Saved. Commit it when you are ready." : "Nothing has changed."]),
    (error) => error.disk === undefined && sayError(error),
  );

/** Saves, and then changes the note's status or links on disk. */
const write = (name, values, done) =>
  inTurn(async () => {
    await save();
    const { warnings } = await call(name, values);
    await refresh();
    say([done, ...warnings]);
  });

/** Shows both versions of a file that changed on disk. Neither choice writes. */
function resolve(disk) {
  const both = element("div", { className: "kg-compare" });
  const settle = (chosen) => {
    base = disk;
    setText(view, chosen);
    changed();
  };
  const theirs = action("Use the version on disk", () => {
    settle(disk);
    theirs.closest("dialog").close();
    say(["Undo brings your text back."]);
  });
  const help = element("p", {}, "Nothing was saved. Copy what you want to keep into your version, then save it.");
  const names = element("div", { className: "kg-compare__names" }, ...["On disk", "Your version"].map((name) => element("p", { className: "kg-label" }, name)));
  dialog("This file changed on disk", [help, names, both], "Continue with my version", () => settle(versions.b.state.doc.toString()), [theirs]).then(() => {
    versions.destroy();
    view.focus();
  });
  const versions = compare(both, disk, text());
}

const asBase64 = (file) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
    reader.onerror = () => reject(new Error(`${file.name} can't be read. Choose an image file.`));
    reader.readAsDataURL(file);
  });

async function addImages(files) {
  for (const file of files) {
    if (file.size > MAX_IMAGE_MB << 20) throw new Error(`${file.name} is over the limit of ${MAX_IMAGE_MB} MB. Shrink it.`);
    const { address } = await call("image", { path, data: await asBase64(file) });
    const insert = `![Image](${address})`;
    const { to } = view.state.selection.main;
    // The description is selected, so that typing replaces it.
    const selection = files.length > 1 ? { anchor: to + insert.length } : { anchor: to + 2, head: to + 7 };
    view.dispatch({ changes: { from: to, insert }, selection, scrollIntoView: true });
    view.focus();
  }
}

async function loadCompletions() {
  const known = await call("completions", { path });
  root.querySelector("datalist").replaceChildren(...known.tags.map((tag) => new Option(tag)));
  return known.links;
}

function mountControls() {
  const picker = root.querySelector("[type=file]");
  const marks = { bold: "**", italic: "_", code: "`" };
  for (const button of root.querySelectorAll(".kg-editor__bar button")) {
    button.onclick = { link: () => startLink(view), image: () => picker.click() }[button.value] ?? (() => wrapSelection(view, marks[button.value]));
  }
  picker.onchange = () => addImages([...picker.files]).catch(sayError).finally(() => (picker.value = ""));
  for (const form of root.querySelectorAll("[data-field]")) {
    const input = form.querySelector("input");
    form.onsubmit = (event) => {
      event.preventDefault();
      const add = input.value.trim();
      input.value = "";
      if (!add) return;
      changeField(form.dataset.field, { add }).catch((error) => {
        sayError(error);
        input.value ||= add;
      });
    };
    input.onblur = () => document.hasFocus() && form.requestSubmit();
  }
  const switches = root.querySelectorAll(".kg-editor__switch button");
  for (const button of switches) {
    button.onclick = () => {
      root.dataset.pane = button.value;
      for (const each of switches) each.ariaPressed = each === button;
    };
  }
  const [from, to] = [view.scrollDOM, parts.preview.parentNode];
  from.addEventListener("scroll", () => (to.scrollTop = (from.scrollTop / (from.scrollHeight - from.clientHeight || 1)) * (to.scrollHeight - to.clientHeight)));
  parts.save.onclick = saveAndSay;
  parts.discard.onclick = () => {
    setText(view, base);
    view.focus();
    say(["Discarded. Undo brings your text back."]);
  };
  addEventListener("keydown", (event) => {
    if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    if (!document.querySelector("dialog[open]")) saveAndSay();
  });
  addEventListener("beforeunload", (event) => text() !== base && unsaved.get(path)?.text !== text() && event.preventDefault());
}

function follow() {
  if (!view) return location.reload();
  inTurn(refresh);
  links = loadCompletions().catch(() => []); // The refresh reports what is wrong.
}

addEventListener("kmgen:rebuilt", () => view && follow());
onNewToken(follow);
parts.path.textContent = path;
stored = unsaved.get(path);
try {
  base = stored?.base ?? (await call("open", { path })).text;
  view = createEditor(parts.code, stored?.text ?? base, { links: () => links, onChange: changed, onFiles: (files) => addImages(files).catch(sayError) });
  mountControls();
  keep();
  follow();
  view.focus();
} catch (error) {
  root.dataset.pane = "none";
  notice(error.message);
}
