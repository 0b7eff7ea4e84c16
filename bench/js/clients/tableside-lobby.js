// The lobby, in the shape of a table: its one move is to create a table, and all must hear of it.

import { newGuest, openSocket, post } from "./tableside-api.js";

const CREATE = [{ type: "create" }];

export async function openLobby(url, listener, { sockets }) {
  const seats = [];
  let created = 0;

  // Hosts take turns, since a player may have only so many tables.
  const offerNext = () => listener.prompted(created++ % sockets, CREATE);

  while (seats.length < sockets) {
    const session = await newGuest(url);
    const socket = openSocket(url, { sessionId: session.sessionId }, listener);
    socket.on("open", () => socket.send(JSON.stringify({ type: "JOIN_LOBBY" })));
    await new Promise((joined) => socket.once("message", joined));
    socket.on("message", (data) => data.includes('"TABLE_CREATED"') && listener.sawMove());
    seats.push({ send: () => post(url, "/api/tables", session).then(offerNext) });
  }
  offerNext();
  return { seats };
}
