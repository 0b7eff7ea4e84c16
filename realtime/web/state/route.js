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

// The screens that are worth coming back to after signing in.
const PLACES = ["", "table", "join", "spectate", "competitions", "queue"];
let lastPlace = location.pathname;
const notePlace = ({ screen }) => PLACES.includes(screen) && (lastPlace = location.href);
notePlace(route.get());
route.watch(notePlace);

/** Back to the lobby, table or link that was open last. */
export function goBackToPlace() {
  history.replaceState(null, "", lastPlace);
  route.set(read());
}
