// Who is at the table.

import { seatLabel } from "../ui/words.js";
import { entries, finite, list, text } from "./json.js";

export const SEATS = [0, 1, 2, 3];
const MOST_PEOPLE = 50;

/** How far the table turns, clockwise, to bring each seat to the bottom of the screen. */
export const viewYaw = (seat) => [0, 180, 90, 270][seat] ?? 0;

export function seatOf(state, player) {
  const seat = state?.players?.[player]?.seat;
  return SEATS.includes(seat) ? seat : null;
}

export const freeSeats = (state) => SEATS.filter((seat) => state.players[`seat${seat}`]);

/** Those that are taken and those that are free. */
export const allSeats = (state) =>
  SEATS.filter((seat) => entries(state.players).some(([, row]) => row.seat === seat));

export const mayPlay = (state, player) =>
  seatOf(state, player) !== null || freeSeats(state).length > 0 || allSeats(state).length === 0;

/** Public ids read "Player 3", in order of arrival, which at a table with seats would mislead. */
export function nameOf(state, player) {
  const seat = seatOf(state, player);
  const given = text(state.players[player]?.metadata?.name);
  if (given || seat !== null) return given || seatLabel(seat);
  return allSeats(state).length ? text(player).replace("Player", "Visitor") : text(player);
}

/** Those who have a seat, in order, then the visitors who are here now or hold cards. */
export function people(state) {
  return entries(state.players)
    .filter(([id]) => !/^seat[0-3]$/.test(id))
    .map(([id, row]) => ({
      id,
      seat: seatOf(state, id),
      here: row.connected === true,
      held: finite(row.held, 0),
      awaySince: finite(row.awaySince, Infinity),
      votes: list(row.votes),
    }))
    .filter(({ seat, here, held }) => seat !== null || here || held)
    .sort((a, b) => (a.seat ?? SEATS.length) - (b.seat ?? SEATS.length))
    .slice(0, MOST_PEOPLE)
    .map((person) => ({ ...person, name: nameOf(state, person.id) }));
}

/** The name of whoever has a seat, or else the seat's own. */
export const seatName = (state, seat) =>
  people(state).find((person) => person.seat === seat)?.name ?? seatLabel(seat);

export function dealtTo(state) {
  const seated = people(state).filter(({ seat }) => seat !== null);
  return seated.length ? seated : people(state).filter(({ here }) => here);
}
