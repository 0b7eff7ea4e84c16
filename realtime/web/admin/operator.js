// The operator's token, and the calls that are made with it.

import { useEffect, useState } from "../ui/html.js";

const KEY = "tableside.operator";
const TIMEOUT_MS = 15_000;

/** Moves a token from the address to this tab's storage, so that it is not shown or bookmarked. */
export function takeToken() {
  // A pasted token may hold a plus, which a query would take for a space.
  const given = new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B")).get("token");
  if (given) {
    keepToken(given);
    history.replaceState(null, "", location.pathname);
  }
  return sessionStorage.getItem(KEY);
}

export function keepToken(token) {
  if (token) sessionStorage.setItem(KEY, token);
  else sessionStorage.removeItem(KEY);
}

/** Returns `call(path, method, body)`. `onRefused` hears why, if the token will not do. */
export function connect(token, onRefused) {
  // A header cannot hold other characters, and neither can the right token.
  const sendable = token.trim().replace(/[^!-~]/g, " ?");
  return async (path, method = "GET", sent = undefined) => {
    const answer = await fetch(`/api/admin/${path}`, {
      method,
      body: JSON.stringify(sent),
      headers: { Authorization: `Bearer ${sendable}` },
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    const body = await answer.json();
    if (answer.status === 401) onRefused("That is not the operator's token.");
    if (!answer.ok) throw Object.assign(new Error(body.error), { refused: true });
    return body;
  };
}

/**
 * Calls `read` now, and again `seconds` after each answer. It starts afresh when `inputs` change.
 * Returns the latest value, and what has gone wrong since.
 */
export function usePolling(read, seconds, inputs) {
  const [state, setState] = useState({});
  useEffect(() => {
    let timer;
    let wanted = true;
    const poll = async () => {
      const news = await read().then(
        (value) => ({ value, trouble: null }),
        (error) => ({ trouble: error.refused ? error.message : "Reconnecting…" }),
      );
      if (!wanted) return;
      setState((old) => ({ ...old, ...news }));
      timer = setTimeout(poll, seconds * 1000);
    };
    poll();
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, inputs);
  return state;
}
