// The server lists no table that has ended, so the browser notes where its player had chips.

import { savedStore } from "./store.js";

const MOST_KEPT = 20;
const saved = savedStore("tableside.ledgers", []);

/** Takes `{playerId, tableId, title}`. */
export function noteLedger(entry) {
  const isOther = (old) => old.tableId !== entry.tableId || old.playerId !== entry.playerId;
  saved.set([{ ...entry, at: Date.now() }, ...saved.get().filter(isOther)].slice(0, MOST_KEPT));
}

/** A hook: a player's entries, newest first. */
export const useLedgers = (me) => saved.use().filter(({ playerId }) => playerId === me.playerId);
