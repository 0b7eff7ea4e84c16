// Screens are named in the fragment, so the server needs to know none of them.

import { store } from "./store.js";

const HOME = window.__TABLESIDE_HOME__;

function read() {
  const [path, query] = (location.hash.slice(1) || location.pathname.replace(HOME, "/")).split("?");
  const [, screen = "", id] = path.split("/");
  return { screen, id, query: new URLSearchParams(query) };
}

export const route = store(read());
addEventListener("hashchange", () => route.set(read()));

export const href = (path) => `${HOME}#${path}`;

export function go(path, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", href(path));
  route.set(read());
}

/** Back to what the address names without its fragment: home, or the link that was opened. */
export function goBackToStart() {
  history.replaceState(null, "", location.pathname);
  route.set(read());
}
