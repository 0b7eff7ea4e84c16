// The page's one socket. It follows the session, and comes back by itself.

import { store } from "../state/store.js";
import { endSession, session } from "./api.js";
import { refreshIdentity } from "./identity.js";
import { hangUp, oneTimer, openSocket, retryDelay } from "./redial.js";

const SIGNED_OUT = 4001;
const NEW_SESSION_MS = 2_000;
const PING_EVERY_MS = 10_000;
const SILENCE_MS = 8_000;

/** "idle", "open", or "lost" from a failure until the next success. */
export const connection = store("idle");

const messages = new EventTarget();
const { after, cancel } = oneTimer();
let socket = null;
let sessionId = null;
let failures = 0;

/** Drops the message unless the socket is open: `whenOpen` is the place to say it again. */
export function send(type, payload = {}) {
  if (connection.get() === "open") socket.send(JSON.stringify({ type, payload }));
}

/** Takes handlers by type of message, and gives a function that removes them. */
export function listen(handlers) {
  const stop = new AbortController();
  for (const [type, handler] of Object.entries(handlers)) {
    messages.addEventListener(type, (event) => handler(event.detail), { signal: stop.signal });
  }
  return () => stop.abort();
}

/** Calls `task` now if the socket is open, and again each time that it opens. */
export function whenOpen(task) {
  if (connection.get() === "open") task();
  return connection.watch((state) => state === "open" && task());
}

export function keepConnected() {
  const follow = (current) => {
    if ((current?.sessionId ?? null) === sessionId) return;
    sessionId = current?.sessionId ?? null;
    drop("idle");
    if (sessionId) connect();
  };
  session.watch(follow);
  follow(session.get());
  addEventListener("offline", () => socket && retry());
  addEventListener("online", check);
  document.addEventListener("visibilitychange", () => document.hidden || check());
}

function connect() {
  socket = openSocket(`/?sessionId=${sessionId}`);
  after(SILENCE_MS, retry);
  socket.onopen = () => {
    failures = 0;
    after(PING_EVERY_MS, check);
    connection.set("open");
  };
  socket.onmessage = ({ data }) => {
    after(PING_EVERY_MS, check);
    const { type, payload } = JSON.parse(data);
    messages.dispatchEvent(new CustomEvent(type, { detail: payload }));
  };
  socket.onclose = ({ code }) => {
    if (code === SIGNED_OUT) {
      drop("idle");
      // Signing up ends a guest's session too, and the new one is then on its way.
      return after(NEW_SESSION_MS, endSession);
    }
    // A browser hides why a socket was refused, so ask whether the session has ended.
    if (connection.get() !== "open") refreshIdentity().catch(() => {});
    retry();
  };
}

/** A dead network closes nothing, so only an unanswered ping shows it. */
function check() {
  if (connection.get() === "open") {
    send("PING");
    after(SILENCE_MS, retry);
  } else if (sessionId && !socket) {
    connect();
  }
}

function retry() {
  drop("lost");
  after(retryDelay(failures++), connect);
}

function drop(state) {
  cancel();
  hangUp(socket);
  socket = null;
  connection.set(state);
}
