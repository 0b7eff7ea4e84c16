// Making a table, and bringing chips to one.

import { ApiError, post } from "./api.js";

// These two routes answer with a bare code.
const SENTENCES = {
  table_not_found: "This table has ended.",
  invalid_amount: "That amount is outside this table's limits.",
  hosted_only: "Only bots sit at this table.",
  forbidden: "You need a fresh link or an invite to sit here.",
  table_full: "Every seat is taken.",
  seat_taken: "That seat is taken, or your old one is held until its hand ends.",
  insufficient_funds: "Your wallet does not hold that many chips.",
  validation_failed: "Some settings need another look.",
};

function spellOut(error) {
  if (error instanceof ApiError && !error.message.includes(" ")) {
    const code = error.message;
    error.message = SENTENCES[code] ?? `The server refused: ${code.replaceAll("_", " ")}.`;
  }
  throw error;
}

export async function createTable(gameType, settings, options) {
  const bytes = crypto.getRandomValues(new Uint8Array(8));
  const tableId = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  await post("/tables", { tableId, gameType, settings, ...options }).catch(spellOut);
  return tableId;
}

export const deposit = (request) => post("/deposit", request).catch(spellOut);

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
