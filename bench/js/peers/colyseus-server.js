import * as core from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { messagesRoom } from "./colyseus-messages-room.js";
import { roomsOf } from "./colyseus-rooms.js";
import { SchemaRoom } from "./colyseus-schema-room.js";
import { PING_MS } from "./heartbeat.js";

const room = { schema: SchemaRoom, messages: messagesRoom(core.Room) }[process.argv[2]];
const transport = new WebSocketTransport({ pingInterval: PING_MS });
const server = core.defineServer({ transport, greet: false, rooms: roomsOf(core, room) });
await server.listen(0, "127.0.0.1");
console.log(`Colyseus is ready at http://127.0.0.1:${transport.server.address().port}`);
