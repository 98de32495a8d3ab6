// A view keeps its choices in the address, so that it can be shared, and Back returns to it.

export const asked = () => new URLSearchParams(location.search);

/** Sets these parameters and leaves the others. With `push`, Back undoes the change. */
export function remember(choices, push = false) {
  const url = new URL(location);
  for (const [name, values] of Object.entries(choices)) {
    url.searchParams.delete(name);
    for (const value of [values].flat()) if (value) url.searchParams.append(name, value);
  }
  if (url.href !== location.href) history[push ? "pushState" : "replaceState"](push ? null : history.state, "", url);
}

/**
 * Saves `read()` when the reader leaves, and returns the value saved if they have come back.
 * The browser restores a scroll position too early for a view that a script lays out.
 */
export function keepPlace(read) {
  const key = () => `kmgen:${location.href}`;
  const [{ type }] = performance.getEntriesByType("navigation");
  try {
    const storage = sessionStorage;
    addEventListener("pagehide", () => storage.setItem(key(), JSON.stringify(read())));
    return type === "navigate" ? null : JSON.parse(storage.getItem(key()));
  } catch {
    return null; // The browser blocks storage.
  }
}
