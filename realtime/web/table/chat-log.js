// The server keeps no chat, so each tab keeps what it has heard.

import { session } from "../net/api.js";
import { savedStore } from "../state/store.js";

const MOST_LINES = 200;
const heard = savedStore("tableside.chat", [], "sessionStorage");

// Whoever signs in next must not read it.
const roomOf = (tableId) => `${session.get()?.playerId}/${tableId}`;

export const chatAt = (tableId) => heard.get().filter(({ room }) => room === roomOf(tableId));

export function keepChat(tableId, line) {
  heard.set([...heard.get(), { ...line, room: roomOf(tableId) }].slice(-MOST_LINES));
}
