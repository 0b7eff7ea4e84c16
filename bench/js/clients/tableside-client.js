// The client that Tableside ships, on the same WebSocket library as the peers' clients.

import { randomInt } from "node:crypto";
import WebSocket from "ws";
import { Client } from "../../../realtime/web/client/tableside.js";

export class SpreadSocket extends WebSocket {
  constructor(url) {
    // With one source address, Linux is slow to find a free port past 14,000 sockets.
    super(url, { localAddress: `127.0.0.${randomInt(2, 18)}` });
  }
}

/** Signed in as a new guest, unless there is a `session`. */
export async function newClient(url, listener, session) {
  const client = new Client(url, { session, WebSocket: SpreadSocket });
  client.on("status", (status) => {
    if (status !== "lost") return;
    // Coming back unasked would hide a fault, so the driver says when.
    client.close();
    listener.dropped("the connection was lost");
  });
  if (!session) await client.signInAsGuest();
  return client;
}
