// Making a table, and bringing chips to one.

import { isServersBot } from "../ui/words.js";
import { post, randomId, unless } from "./api.js";

/** Takes `{gameType, settings}` and the table's options, and gives its id. */
export async function createTable({ gameType, ...request }, tableId = randomId()) {
  await post(`/games/${gameType}/tables`, { tableId, ...request }).catch(unless("TABLE_EXISTS"));
  return tableId;
}

export const endTable = (tableId) => post(`/tables/${tableId}/terminate`).catch(unless(404));

export const deposit = ({ tableId, ...request }, id = randomId()) =>
  post(`/tables/${tableId}/buy-in`, request, { "Idempotency-Key": id });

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
  ...seatList(seats).flatMap(({ seat, occupant }) => (isServersBot(occupant) ? [seat] : [])),
];
