// Colyseus with plain messages, on Bun. The Bun transport exists only for Colyseus 0.17, which is
// why this folder has packages of its own.

import { BunWebSockets } from "@colyseus/bun-websockets";
import * as core from "@colyseus/core";
import { messagesRoom } from "../peers/colyseus-messages-room.js";
import { roomsOf } from "../peers/colyseus-rooms.js";

const transport = new BunWebSockets();
const rooms = roomsOf(core, messagesRoom(core.Room));
await core.defineServer({ transport, greet: false, rooms }).listen(0, "127.0.0.1");
// The transport has no public way to say which port it got.
console.log(`Colyseus is ready at http://127.0.0.1:${transport._server.port}`);
