// What happens to the people at a table, in any game, as sentences for the viewer.

import { session } from "../net/api.js";
import { seatList } from "../net/tables.js";
import { playerLabel } from "../ui/words.js";

export const occupantsOf = (view) => view.playerNames ?? view.seats;

const seatedAt = (view) =>
  seatList(occupantsOf(view)).flatMap(({ occupant }) =>
    occupant && !occupant.isBot ? [occupant] : [],
  );

/** `events` are all that led from the view `before` to `view`. */
export function announcements(events, before, view) {
  const myId = session.get()?.playerId;
  const people = [view, before].flatMap((one) => [...seatedAt(one), ...one.observers]);
  const nameOf = (id) => people.find(({ playerId }) => playerId === id)?.username ?? "A player";
  const at = (seat) => playerLabel(seat, occupantsOf(view)[seat] ?? occupantsOf(before)[seat]);
  const botPlays = (seat) => (occupantsOf(view)[seat]?.isBot ? " A bot takes the seat." : "");

  function tell({ type, payload }) {
    const { seat, playerId } = payload ?? {};
    const mine = seat === view.mySeat;
    switch (type) {
      case "PLAYER_KICKED":
        return (
          !playerId.startsWith("bot:") &&
          playerId !== myId &&
          `The host removed ${nameOf(playerId)}.${botPlays(seat)}`
        );
      case "HOST_CHANGED":
        return payload.newHostPlayerId === myId
          ? "You are now the host."
          : `${nameOf(payload.newHostPlayerId)} is now the host.`;
      case "TIMED_OUT":
        return mine
          ? "You ran out of time, and a move was made for you."
          : `${at(seat)} ran out of time.`;
    }
  }

  const removed = events
    .filter(({ type }) => type === "PLAYER_KICKED")
    .map(({ payload }) => payload.playerId);
  const accountedFor = [myId, ...removed, ...seatedAt(view).map(({ playerId }) => playerId)];
  const departures = seatList(occupantsOf(before))
    .filter(
      ({ occupant }) => occupant && !occupant.isBot && !accountedFor.includes(occupant.playerId),
    )
    .map(({ seat, occupant: { playerId, username } }) =>
      view.observers.some((observer) => observer.playerId === playerId)
        ? `${username} stood up to watch.`
        : `${username} left the table.${botPlays(seat)}`,
    );
  return [...new Set([...departures, ...events.map(tell)])].filter(Boolean);
}
