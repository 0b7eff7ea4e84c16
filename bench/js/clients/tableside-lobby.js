// The lobby, in the shape of a table: its one move is to create a table, and all must hear of it.

import { newClient } from "./tableside-client.js";

const CREATE = [{ type: "create" }];

export async function openLobby(url, listener, { sockets }) {
  const seats = [];
  let created = 0;

  // Hosts take turns, since a player may have only so many tables.
  const offerNext = () => listener.prompted(created++ % sockets, CREATE);

  while (seats.length < sockets) {
    const client = await newClient(url, listener);
    client.on("status", (status) => status === "open" && client.send("JOIN_LOBBY"));
    client.on("TABLE_CREATED", listener.sawMove);
    client.connect();
    await new Promise((joined) => client.on("JOINED_LOBBY", joined));
    seats.push({ send: () => client.createTable("spades").then(offerNext) });
  }
  offerNext();
  return { seats };
}
