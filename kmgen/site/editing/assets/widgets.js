// Buttons, dialogs and messages.

import { element } from "../assets/kmgen/dom.js";

const MESSAGE = "kmgen.message";
const toast = element("div", { className: "kg-toast md-typeset", role: "status" });
document.body.append(toast);
let timer, said;
let [holds, isStale] = [0, false];

/** Shows what is between backticks as code. */
export const worded = (text) => text.split("`").map((part, index) => (index % 2 ? element("code", {}, part) : part));

export const action = (label, onclick, isMain) =>
  element("button", { type: "button", className: `kg-action${isMain ? " kg-action--main" : ""}`, onclick }, label);

/** One line goes away by itself. More, or an error, stay until they are closed. */
export function say(lines, isError = false) {
  const close = () => {
    said = null;
    toast.replaceChildren();
  };
  said = [lines, isError];
  clearTimeout(timer);
  toast.classList.toggle("kg-toast--error", isError);
  toast.replaceChildren(element("div", {}, ...lines.map((line) => element("p", {}, ...worded(line)))), action("Close", close));
  if (!isError && lines.length === 1) timer = setTimeout(close, 5000);
}

export const sayError = (error) => say(error.message.split("\n"), true);

/** Carries the message that is showing over to the next page. */
const keepMessage = () => said && sessionStorage.setItem(MESSAGE, JSON.stringify(said));
if (sessionStorage.getItem(MESSAGE)) say(...JSON.parse(sessionStorage.getItem(MESSAGE)));
sessionStorage.removeItem(MESSAGE);

function reload() {
  keepMessage();
  location.reload();
}

/** Runs `work`, and puts off any live reload until it ends. */
async function withoutReload(work) {
  holds++;
  try {
    return await work();
  } finally {
    if (!--holds && isStale) reload();
  }
}

/** Makes a click handler that no live reload cuts short, and that shows its error. */
export const guarded = (work) => () => withoutReload(work).catch(sayError);

/** Leaves for another page. A reload would cancel that. */
export function go(url) {
  holds++;
  keepMessage();
  location.assign(url);
}

addEventListener("kmgen:rebuilt", (event) => {
  event.preventDefault();
  // The editor follows the file by itself.
  if (document.querySelector(".kg-editor")) return;
  isStale = true;
  if (!holds) reload();
});
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

export const field = (label, control) => element("label", { className: "kg-field" }, element("span", {}, label), control);
export const select = (name, choices) => element("select", { name }, ...choices.map(([value, text]) => new Option(text, value)));

/** Opens a form, which stays open and shows the error if `submit` throws. Resolves when it closes. */
export function dialog(title, children, verb, submit, otherButtons = []) {
  const error = element("p", { className: "kg-dialog__error", role: "alert" });
  const main = element("button", { className: "kg-action kg-action--main" }, verb);
  const buttons = element("div", { className: "kg-actions" }, action("Cancel", () => box.close()), ...otherButtons, main);
  const form = element("form", {}, element("h2", {}, title), ...children, error, buttons);
  const box = element("dialog", { className: "kg-dialog md-typeset", ariaLabel: title }, form);
  let isSending = false;
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (isSending) return;
    isSending = true;
    try {
      await submit(Object.fromEntries(new FormData(form)));
      box.close();
    } catch ({ message }) {
      error.replaceChildren(...worded(message));
    }
    isSending = false;
  };
  document.body.append(box);
  box.showModal();
  return withoutReload(() => new Promise((resolve) => (box.onclose = () => resolve(box.remove()))));
}
