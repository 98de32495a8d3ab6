// Requests to the server, and what this browser stores: the run's token, and unsaved text.

const project = document.querySelector("[name=kmgen-project]").content;
const TOKEN = "kmgen.token";
const DRAFT = `kmgen.unsaved.${project}.`;

function takeToken() {
  const [, token] = location.hash.match(/^#token=([\w-]+)$/) ?? [];
  if (!token) return false;
  // Unlike a cookie, this is not sent to other ports. Open tabs get a new run's token from it.
  localStorage.setItem(TOKEN, token);
  history.replaceState(null, "", location.pathname + location.search);
  return true;
}
takeToken();
addEventListener("hashchange", () => takeToken() && location.reload());

/** Calls `listener` when another tab has opened a new run's address. */
export const onNewToken = (listener) => addEventListener("storage", ({ key }) => key === TOKEN && listener());

/** Returns the action's reply, or throws an error whose message is for the user. */
export async function call(action, values = {}) {
  const request = { method: "POST", headers: { Authorization: `Bearer ${localStorage.getItem(TOKEN)}` }, body: JSON.stringify(values) };
  let response, reply;
  try {
    // Under `same-origin`, the site's policy, a browser sends its real Origin.
    response = await fetch(new URL(`api/${action}`, import.meta.url), request);
    reply = await response.json();
  } catch {
    throw new Error("The server is not answering. Run `kmgen serve --edit` on the same port, and open the address that it prints.");
  }
  if (!response.ok) throw Object.assign(new Error(reply.error), reply);
  return reply;
}

export const editorUrl = (path) => new URL(`./?${new URLSearchParams({ note: path })}`, import.meta.url);

/** Each is `{ base, text }`: the file as it was opened, and as it is in the editor. */
export const unsaved = {
  get: (path) => JSON.parse(localStorage.getItem(DRAFT + path)),
  set: (path, draft) => localStorage.setItem(DRAFT + path, JSON.stringify(draft)),
  delete: (path) => localStorage.removeItem(DRAFT + path),
  paths: () => Object.keys(localStorage).filter((key) => key.startsWith(DRAFT)).map((key) => key.slice(DRAFT.length)),
};
