// Buttons, dialogs and messages.

import { element } from "../assets/kmgen/dom.js";

const MESSAGE = "kmgen.message";
const toast = element("div", { className: "kg-toast md-typeset", role: "status" });
document.body.append(toast);
let timer;
let [holds, isStale] = [0, false];

/** Shows what is between backticks as code. */
export const worded = (text) => text.split("`").map((part, index) => (index % 2 ? element("code", {}, part) : part));

export const action = (label, onclick, isMain) =>
  element("button", { type: "button", className: `kg-action${isMain ? " kg-action--main" : ""}`, onclick }, label);

/** One line goes away by itself. More, or an error, stay until they are closed. */
export function say(lines, isError = false) {
  const close = () => toast.replaceChildren();
  clearTimeout(timer);
  toast.classList.toggle("kg-toast--error", isError);
  toast.replaceChildren(element("div", {}, ...lines.map((line) => element("p", {}, ...worded(line)))), action("Close", close));
  if (!isError && lines.length === 1) timer = setTimeout(close, 5000);
}

export const sayError = (error) => say(error.message.split("\n"), true);

/** Shows a message on the next page, since a write reloads this one. */
export const sayNext = (lines) => sessionStorage.setItem(MESSAGE, JSON.stringify(lines));
if (sessionStorage.getItem(MESSAGE)) say(JSON.parse(sessionStorage.getItem(MESSAGE)));
sessionStorage.removeItem(MESSAGE);

/** Runs `work`, and puts off any live reload until it ends. */
export async function withoutReload(work) {
  holds++;
  try {
    return await work();
  } finally {
    if (!--holds && isStale) location.reload();
  }
}

/** Leaves for another page. A reload would cancel that. */
export function go(url) {
  holds++;
  location.assign(url);
}

addEventListener("kmgen:rebuilt", (event) => {
  if (!holds || document.querySelector(".kg-editor")) return;
  isStale = true;
  event.preventDefault();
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
