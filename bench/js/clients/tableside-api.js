// Tableside's HTTP routes and socket, with nothing of any game.

import { randomInt } from "node:crypto";
import WebSocket from "ws";

export async function post(url, path, session, body = {}) {
  const headers = { "content-type": "application/json" };
  if (session) {
    headers["x-session-id"] = session.sessionId;
    headers["x-player-id"] = session.playerId;
  }
  const reply = await fetch(url + path, { method: "POST", headers, body: JSON.stringify(body) });
  if (!reply.ok) throw new Error(`${path} answered ${reply.status}: ${await reply.text()}`);
  return reply.json();
}

export const newGuest = (url) => post(url, "/api/auth/guest");

export function openSocket(url, query, listener) {
  const socket = new WebSocket(`${url}/?${new URLSearchParams(query)}`, {
    perMessageDeflate: false,
    skipUTF8Validation: true,
    // With one source address, Linux is slow to find a free port past 14,000 sockets.
    localAddress: `127.0.0.${randomInt(2, 18)}`,
  });
  socket.on("error", (error) => listener.dropped(error.message));
  socket.on("close", (code) => listener.dropped(code));
  return socket;
}
