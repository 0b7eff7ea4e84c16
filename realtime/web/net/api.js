// The page's one client, and the session that it shares with other tabs.

import { headersOf } from "../client/client.js";
import { Client } from "../client/tableside.js";
import { savedStore, store } from "../state/store.js";

/** `{sessionId, playerId, username, isGuest}`, or null. */
export const session = savedStore("tableside.session", null);

/** `{username, isGuest}` of the last session here that ended, or null. */
export const formerPlayer = savedStore("tableside.former", null);

/** "idle", "open", or "lost" from a failure until the next success. */
export const connection = store("idle");

/** The server's refusal, while this browser is banned or uninvited; or null. */
export const shutOut = store(null);

/** For a request that does not go through the client. */
export const sessionHeaders = () => headersOf(session.get());

export const client = new Client(location.origin, { session: session.get() });
client.on("status", connection.set);
client.on("shutOut", shutOut.set);
connection.watch((state) => state === "open" && shutOut.set(null));
session.watch((current) => (client.session = current));
client.on("session", (current) => {
  const saved = session.get();
  if (current === saved) return;
  // So that the page says whose session ended, and does not just make a new guest.
  if (!current) formerPlayer.set({ username: saved.username, isGuest: saved.isGuest });
  session.set(current);
});

export function keepConnected() {
  client.connect();
  addEventListener("offline", () => client.reconnect());
  addEventListener("online", () => client.checkConnection());
  document.addEventListener("visibilitychange", () => document.hidden || client.checkConnection());
}

export const get = (path) => client.get(path);
export const post = (path, body, headers) => client.post(path, body, headers);
export const remove = (path) => client.delete(path);
export const send = (type, payload) => client.send(type, payload);

/** The time by the server's clock, which sets every deadline. */
export const serverNow = () => client.serverNow();

/** Takes handlers by type of socket message, and gives a function that removes them. */
export function listen(handlers) {
  const stops = Object.entries(handlers).map(([type, handler]) => client.on(type, handler));
  return () => stops.forEach((stop) => stop());
}

/** Calls `task` now if the socket is open, and again each time that it opens. */
export function whenOpen(task) {
  if (connection.get() === "open") task();
  return connection.watch((state) => state === "open" && task());
}

/** For `catch`: lets a refusal with this code or status pass, and throws any other. */
export const unless = (harmless) => (error) => {
  if (error.code !== harmless && error.status !== harmless) throw error;
};

// A page on plain HTTP has no crypto.randomUUID.
export const randomId = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(8)), (byte) =>
    byte.toString(16).padStart(2, "0"),
  ).join("");
