// A plug-in's events, told as they are.

import { label } from "../../ui/words.js";
import { inWords, isCard, isRecord } from "./value.js";

export function narrate({ type, payload }, name) {
  if (type === "CHAT" || type === "TABLE_UPDATED") return;
  if (!isRecord(payload)) return `${label(type)}: ${inWords(payload)}.`;
  const { seat, ...rest } = payload;
  const details = [seat !== undefined && name(seat), inWords(rest)].filter(Boolean).join(", ");
  return details ? `${label(type)}: ${details}.` : `${label(type)}.`;
}

export const outcome = ({ number, gameType, gameId, endedAt, dealtIn, ...summary }) =>
  inWords(summary);

export const replay =
  () =>
  ({ payload }) => ({
    middle: {
      cards: Object.values(payload ?? {})
        .flat()
        .filter(isCard),
    },
    seats: {},
  });
