// Arena's events as scenes, sentences and pictures.

import { payloadOf, still } from "../../table/pacer.js";
import { count, number } from "../../ui/words.js";

const REVEAL_MS = 1800;
const RESULT_MS = 3000;

export function scenes(view, events) {
  const revealed = payloadOf(events, "BIDS_REVEALED");
  const last = { view, lead: 0, hold: payloadOf(events, "MATCH_ENDED") && RESULT_MS };
  return revealed ? [{ view: still(view, { revealed }), hold: REVEAL_MS }, last] : [last];
}

export const roundResult = ({ prize, winner }, name) =>
  winner === null ? "Every bid is tied, so the prize is lost" : `${name(winner)} scores ${prize}`;

export function matchResult({ winner, pot, rake }, name, forChips) {
  if (winner === null) return forChips ? "A stalemate: the stakes go back" : "A stalemate";
  if (!forChips) return `${name(winner)} wins`;
  return `${name(winner)} wins ${count(pot - rake, "chip")}${rake ? ` (rake ${number(rake)})` : ""}`;
}

export const outcome = ({ result, matchNumber }, name, forChips) =>
  result ? matchResult(result, name, forChips) : `Match ${number(matchNumber)} goes on`;

export function narrate({ type, payload }, name, seats, forChips) {
  switch (type) {
    case "PRIZE_TURNED":
      return `The prize is ${count(payload.prize, "point")}.`;
    case "BIDS_REVEALED": {
      const bids = payload.bids.map(({ seat, card }) => `${name(seat)} bids ${card}`);
      return `${bids.join(", ")}. ${roundResult(payload, name)}.`;
    }
    case "MATCH_ENDED":
      return `${matchResult(payload.result, name, forChips)}.`;
  }
}

export function replay({ dealtIn }) {
  const middle = { note: "Prize" };
  const seats = Object.fromEntries(dealtIn.map(({ seat }) => [seat, {}]));
  return ({ type, payload }) => {
    for (const { seat, score } of payload.scores ?? [])
      if (seats[seat]) seats[seat].note = count(score, "point");
    if (type === "PRIZE_TURNED") {
      middle.cards = [payload.prize];
      for (const player of Object.values(seats)) player.cards = [null];
    } else if (type === "BIDS_REVEALED") {
      for (const { seat, card } of payload.bids) if (seats[seat]) seats[seat].cards = [card];
    }
    return { middle, seats };
  };
}
