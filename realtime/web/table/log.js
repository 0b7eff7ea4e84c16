// The server gives no old chat back, so each tab keeps what it has heard, and what it has yet to say.
//
// A line is `{playerId, username, text}`, or `{text}` for something that happened at the table.

import { session } from "../net/api.js";
import { savedStore } from "../state/store.js";

const MOST_LINES = 200;
const MOST_TABLES = 20;

/** A list for each table. Whoever signs in next must not read it. */
function byTable(key, most) {
  const saved = savedStore(key, [], "sessionStorage");
  return (tableId) => {
    const room = `${session.get()?.playerId}/${tableId}`;
    const others = () => saved.get().filter((item) => item.room !== room);
    return {
      all: () => saved.get().filter((item) => item.room === room),
      add: (item) => saved.set([...saved.get(), { ...item, room }].slice(-most)),
      replace: (items) =>
        saved.set([...others(), ...items.map((item) => ({ ...item, room }))].slice(-most)),
    };
  };
}

export const linesAt = byTable("tableside.chat", MOST_LINES);
/** Messages that the server has not echoed. */
export const unsentAt = byTable("tableside.unsent", MOST_LINES);
/** The `seq` of the last change heard, from which to ask for what was missed. */
export const bookmarkAt = byTable("tableside.heard", MOST_TABLES);
