// Who is at the table, and how a seat is claimed.

import { seatLabel } from "../ui/words.js";
import { entries, finite, isObject, text } from "./json.js";

const SEATS = [0, 1, 2, 3];
const MOST_PEOPLE = 50;

/** How far the table turns, clockwise, to bring each seat to the bottom of the screen. */
export const viewYaw = (seat) => [0, 180, 90, 270][seat] ?? 0;

export function seatOf(state, player) {
  const seat = state?.players?.[player]?.seat;
  return SEATS.includes(seat) ? seat : null;
}

export const freeSeats = (state) =>
  SEATS.filter((seat) => isObject(state.players?.[`seat${seat}`]));

/** Those who have a seat, in order, then the visitors who are here now. */
export function people(state) {
  return entries(state.players)
    .filter(([id, row]) => finite(row.joinTimestamp, 0) > 0 && !/^seat[0-3]$/.test(id))
    .map(([id, row]) => {
      const seat = seatOf(state, id);
      const name = text(row.metadata?.name) || (seat === null ? "Visitor" : seatLabel(seat));
      const held = entries(row.tray).filter(([, card]) => card.faceImageUrl).length;
      return { id, seat, name, here: row.connected === true, held };
    })
    .filter(({ seat, here, held }) => seat !== null || here || held)
    .sort((a, b) => (a.seat ?? SEATS.length) - (b.seat ?? SEATS.length))
    .slice(0, MOST_PEOPLE);
}

/** The stock client's claim: a patch for each deck, then one for all else and the seat itself. */
export function claimPatches(state, seat, player) {
  const placeholder = `seat${seat}`;
  const renames = (map) =>
    entries(state[map])
      .filter(([old, entity]) => old.includes(`:${placeholder}:`) && isObject(entity))
      .map(([old, entity]) => {
        const id = old.replace(`:${placeholder}:`, `:${player}:`);
        return { [old]: null, [id]: "id" in entity ? { ...entity, id } : entity };
      });
  const last = { players: { [placeholder]: null, [player]: { seat, tray: {} } } };
  for (const map of ["pieces", "cards"]) {
    const changes = renames(map).flatMap(Object.entries);
    if (changes.length) last[map] = Object.fromEntries(changes);
  }
  return [...renames("decks").map((decks) => ({ decks })), last];
}
