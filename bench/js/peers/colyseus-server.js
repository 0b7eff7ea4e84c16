import { defineRoom, defineServer } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { MessagesRoom } from "./colyseus-messages-room.js";
import { SchemaRoom } from "./colyseus-schema-room.js";
import { PING_MS } from "./heartbeat.js";

const room = { schema: SchemaRoom, messages: MessagesRoom }[process.argv[2]];
const transport = new WebSocketTransport({ pingInterval: PING_MS });
const server = defineServer({ transport, greet: false, rooms: { spades: defineRoom(room) } });
await server.listen(0, "127.0.0.1");
console.log(`Colyseus is ready at http://127.0.0.1:${transport.server.address().port}`);
