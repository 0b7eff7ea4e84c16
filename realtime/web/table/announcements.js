// What happens to the people at a table, in any game, as sentences for the viewer.

import { isServersBot, label, number, playerLabel } from "../ui/words.js";
import { isMe, occupantsOf, otherPlayers, playersOf, roundWord } from "./standing.js";

const peopleOf = (view) => [...playersOf(view), ...view.observers];
const find = (people, id) => people.find(({ playerId }) => playerId === id);

const inWords = (settings) =>
  Object.entries(settings)
    .filter(([name, value]) => value || name !== "ante")
    .map(([name, value]) => `${label(name).toLowerCase()} ${number(value)}`)
    .join(", ");

/** What is settled, and takes effect when the pot is won. */
export function comingUp(view) {
  const after = `after this ${roundWord(view)}`;
  const tell = ({ seat, reason }) => {
    const name = playerLabel(seat, occupantsOf(view)[seat]);
    const mine = seat === view.mySeat;
    if (reason === "kicked") return `The host is removing ${mine ? "you" : name} ${after}.`;
    return `${mine ? "You leave" : `${name} leaves`} ${after}.`;
  };
  const { ending, departures, paused, nextSettings } = view.table;
  if (ending) return [`The host is ending the table ${after}.`];
  return [
    ...departures.map(tell),
    paused && (view.pot > 0 ? `Play pauses ${after}.` : "Play is paused."),
    Object.keys(nextSettings).length > 0 && `From the next hand: ${inWords(nextSettings)}.`,
  ].filter(Boolean);
}

/** `events` are all that led from the view `before` to `view`. */
export function announcements(events, before, view) {
  const chips = view.table.status === "active";
  const personWith = (id) => find([...peopleOf(view), ...peopleOf(before)], id);
  const botTakes = (seat) => (isServersBot(occupantsOf(view)[seat]) ? " A bot takes the seat." : "");
  const playedForMe = chips
    ? "While you were away, the server made your moves."
    : "A bot played for you while you were away.";

  function tell({ type, payload }) {
    const { seat, playerId, newHostPlayerId } = payload ?? {};
    const mine = seat === view.mySeat;
    const name = () => playerLabel(seat, occupantsOf(view)[seat] ?? occupantsOf(before)[seat]);
    switch (type) {
      case "PLAYER_KICKED":
        return (
          personWith(playerId) &&
          !isMe(payload) &&
          `The host removed ${personWith(playerId).username}.${botTakes(seat)}`
        );
      case "HOST_CHANGED":
        return isMe({ playerId: newHostPlayerId })
          ? "You are now the host."
          : `${personWith(newHostPlayerId)?.username ?? "Another player"} is now the host.`;
      case "TIMED_OUT":
        return mine
          ? "You ran out of time, and a move was made for you."
          : `${name()} ran out of time.`;
      case "TABLE_RESUMED":
        return "Play goes on.";
      case "SETTINGS_CHANGED":
        return !payload.pending && `The stakes are now: ${inWords(payload.changes)}.`;
      case "CLOCK_CALLED":
        return `The clock was called on ${mine ? "you" : name()}.`;
      case "STAND_IN_STARTED":
        if (mine) return playedForMe;
        return chips
          ? `${name()} is away, and sits out.`
          : `${name()} is away, so a bot plays for them.`;
    }
  }

  const wasRemoved = (id) =>
    events.some(({ type, payload }) => type === "PLAYER_KICKED" && payload.playerId === id);
  function change({ seat, playerId, username }) {
    const seated = find(playersOf(view), playerId);
    if (seated)
      return (
        events.some(({ type }) => type === "PLAYER_RENAMED") &&
        seated.username !== username &&
        `${username} is now called ${seated.username}.`
      );
    if (find(view.observers, playerId)) return `${username} stood up to watch.`;
    return !wasRemoved(playerId) && `${username} left the table.${botTakes(seat)}`;
  }

  const wasAbsent = before === view && view.table.standIns.includes(view.mySeat);
  const told = [wasAbsent && playedForMe, ...otherPlayers(before).map(change), ...events.map(tell)];
  return [...new Set(told)].filter(Boolean);
}
