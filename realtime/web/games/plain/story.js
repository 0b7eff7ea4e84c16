// A plug-in's events, told as they are.

import { label } from "../../ui/words.js";
import { inWords, isCard, isRecord } from "./value.js";

const HAND_END_MS = 4000;

/** The server deals again at once, so a hand's last move and its score are held. */
export function scenes(view, events, before) {
  const handOver = view.table.hands > before.table.hands && !view.table.finished;
  return [{ view, hold: handOver ? HAND_END_MS : 0 }];
}

export function narrate({ type, payload }, name, seats) {
  if (type === "CHAT" || type === "TABLE_UPDATED") return;
  const players = { name, seats };
  if (!isRecord(payload)) return `${label(type)}: ${inWords(payload, players)}.`;
  const { seat, ...rest } = payload;
  const details = [seats.includes(seat) && name(seat), inWords(rest, players)]
    .filter(Boolean)
    .join(", ");
  return details ? `${label(type)}: ${details}.` : `${label(type)}.`;
}

export function outcome({ number, gameType, gameId, endedAt, dealtIn, ...summary }, name) {
  const players = { name, seats: dealtIn.map(({ seat }) => seat) };
  return Object.entries(summary)
    .map(([key, value]) => `${label(key)}: ${inWords(value, players, key)}.`)
    .join(" ");
}

/** An event's cards lie by the player whom it names, or else in the middle. */
export function replay({ dealtIn }) {
  return ({ payload }) => {
    const cards = Object.values(payload ?? {})
      .flat()
      .filter(isCard);
    const seats = Object.fromEntries(
      dealtIn.map(({ seat }) => [seat, seat === payload?.seat ? { cards } : {}]),
    );
    return { middle: payload?.seat in seats ? {} : { cards }, seats };
  };
}
