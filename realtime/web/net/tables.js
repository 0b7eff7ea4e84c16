// Making a table, and bringing chips to one.

import { post, randomId, unless } from "./api.js";

/**
 * Wraps `send(request, id)`. A request whose reply was lost may have been carried out, so it keeps
 * its id when it is made again. If another request comes first, `abandon` gets the old id.
 */
function repeatable(send, abandon) {
  let unanswered;
  return async (request) => {
    const text = JSON.stringify(request);
    if (unanswered?.text !== text) {
      if (unanswered) await abandon?.(unanswered.id);
      unanswered = { text, id: randomId() };
    }
    try {
      const answer = await send(request, unanswered.id);
      unanswered = null;
      return answer;
    } catch (error) {
      if (error.final) unanswered = null;
      throw error;
    }
  };
}

/** Takes `{gameType, settings}` and the table's options, and gives its id. */
export const createTable = repeatable(
  async ({ gameType, ...request }, tableId) => {
    await post(`/games/${gameType}/tables`, { tableId, ...request }).catch(unless("TABLE_EXISTS"));
    return tableId;
  },
  (tableId) => post(`/tables/${tableId}/terminate`).catch(unless(404)),
);

export const deposit = repeatable(({ tableId, ...request }, id) =>
  post(`/tables/${tableId}/buy-in`, request, { "Idempotency-Key": id }),
);

/** Adds the best bot that the game has. */
export function addBot(tableId, game, seat) {
  const level = game.bots.includes("strong") ? "strong" : "basic";
  return post(`/tables/${tableId}/add-bot`, { seat, level });
}

/** The server lists seats by name in an object, or by number in an array. */
export function seatList(seats) {
  const entries = Array.isArray(seats) ? [...seats.entries()] : Object.entries(seats);
  return entries.map(([seat, occupant]) => ({ seat, occupant }));
}

export const freeSeats = (seats) =>
  seatList(seats).flatMap(({ seat, occupant }) => (occupant ? [] : [seat]));

/** The seats that a link or an invite can take: the free ones first, and then the bots'. */
export const seatsForGuests = (seats) => [
  ...freeSeats(seats),
  ...seatList(seats).flatMap(({ seat, occupant }) => (occupant?.isBot ? [seat] : [])),
];
