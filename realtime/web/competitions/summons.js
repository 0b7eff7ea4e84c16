// Where the server wants the player, and where this tab has taken them.

import { get, listen } from "../net/api.js";
import { savedStore, store } from "../state/store.js";

const MOST_NOTED = 20;

/** `{competitionId, tableId, reason}` of a seat that waits. The queue's has no competition. */
export const summons = store(null);

/** The `table` of the view on show, while the player must not be taken from it. */
export const engagement = store(null);

/** The payload of the latest GAME_DECIDED. */
export const decided = store(null);

/** `{tableId, why}` of the latest move between a tournament's tables, for one who missed its toast. */
export const lastMove = store(null);

// `{competitionId, tableId}` of the latest seats that this tab has shown, newest first.
const shownSeats = savedStore("tableside.seats", [], "sessionStorage");

export function noteSeatShown({ competitionId, tableId }) {
  const others = shownSeats.get().filter((seat) => seat.tableId !== tableId);
  shownSeats.set([{ competitionId, tableId }, ...others].slice(0, MOST_NOTED));
}

export const shownSeatAt = (tableId) => shownSeats.get().find((seat) => seat.tableId === tableId);

/** Finds a seat that was given while this tab was not listening. A null id means the queue. */
export async function lookForSeat(competitionId) {
  let isOvertaken = false;
  const stop = listen({ SEATED: () => (isOvertaken = true) });
  const path = competitionId ? `/competitions/${competitionId}?limit=0` : "/queue";
  const answer = await get(path).catch(() => ({}));
  stop();
  const tableId = answer.myTableId ?? answer.tableId;
  const last = shownSeats.get().find((seat) => seat.competitionId === competitionId);
  if (tableId && tableId !== last?.tableId && !isOvertaken && !summons.get())
    summons.set({ competitionId, tableId });
}
