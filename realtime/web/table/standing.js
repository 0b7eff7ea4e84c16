// Questions about the people in a table's view.

import { session } from "../net/api.js";
import { seatList } from "../net/tables.js";
import { isServersBot } from "../ui/words.js";

export const occupantsOf = (view) => view.playerNames ?? view.seats;

export const isMe = ({ playerId }) => playerId === session.get()?.playerId;

/** Those who are seated and are not the server's bots, each as `{seat, playerId, username}`. */
export const playersOf = (view) =>
  seatList(occupantsOf(view)).flatMap(({ seat, occupant }) =>
    occupant && !isServersBot(occupant) ? [{ seat, ...occupant }] : [],
  );

export const otherPlayers = (view) => playersOf(view).filter((player) => !isMe(player));

/** Otherwise a competition or the queue runs the table. */
export const isHosted = (view) => view.table.controller === "host";

/** "kicked" or "after_hand", if the seat will be given up when its pot is won. */
export const departureOf = (view, seat) =>
  view.table.departures.find((departure) => departure.seat === seat)?.reason;

/** Nobody else could find such a table again, so it would only clutter its host's list. */
export const closesOnLeaving = (view) =>
  view.table.status === "active" &&
  view.isHost &&
  view.table.visibility === "private" &&
  !otherPlayers(view).length &&
  view.observers.every(isMe);

/** What one pot is played over. */
export const roundWord = (view) => (view.gameType === "arena" ? "match" : "hand");

/** Whether a game without chips is being played. */
export const isMatchOn = ({ table }) => table.status === "playing" && !table.finished;

const LEAVERS_KEPT = 3;
const peopleOf = (view) => (view ? [...playersOf(view), ...view.observers] : []);

/** `earlier` and whoever has just gone, but for those who are back, were removed or are deleted. */
export function leaversBy(view, before, events, earlier) {
  const named = events.filter(({ type }) => ["PLAYER_KICKED", "PLAYER_RENAMED"].includes(type));
  const others = [...peopleOf(view), ...named.map(({ payload }) => payload)];
  const hasLeft = ({ playerId }) => others.every((other) => other.playerId !== playerId);
  return [...earlier, ...peopleOf(before)].filter(hasLeft).slice(-LEAVERS_KEPT);
}
