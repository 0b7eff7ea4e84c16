// Spades' events as scenes, sentences and pictures.

import { payloadOf, still } from "../../table/pacer.js";
import { cardName } from "../../ui/card.js";
import { count, signed } from "../../ui/words.js";
import { change } from "./scores.js";
import { bidWord, TEAM_NAMES } from "./teams.js";

const TRICK_MS = 1300;
const LAST_BID_MS = 1200;
const SCORE_MS = 3000;
const SUIT_ORDER = ["spades", "hearts", "clubs", "diamonds"];
const RANK_ORDER = "big_joker little_joker A K Q J 10 9 8 7 6 5 4 3 2".split(" ");

export function scenes(view, events) {
  const takenTrick = payloadOf(events, "TRICK_COMPLETE");
  if (takenTrick) {
    const held = { view: still(view, { takenTrick }), hold: TRICK_MS };
    if (!payloadOf(events, "HAND_SCORED")) return [held, { view }];
    const scored = { view: still(view, { scored: true }), hold: SCORE_MS };
    return view.table.finished ? [held, scored, { view }] : [held, scored];
  }
  if (payloadOf(events, "BID_PLACED") && view.phase !== "bidding") {
    return [{ view: still(view, { phase: "bidding" }), hold: LAST_BID_MS }, { view }];
  }
  return [{ view }];
}

const bidOf = ({ bid, bidType }) => bid ?? bidWord(bidType.replace("blindNil", "blind_nil"));

export function narrate({ type, payload }, name) {
  switch (type) {
    case "BID_PLACED":
      return `${name(payload.seat)} bids ${bidOf(payload)}.`;
    case "CARD_PLAYED":
      return `${name(payload.seat)} plays the ${cardName(payload.card)}.`;
    case "TRICK_COMPLETE":
      return `${name(payload.winnerSeat)} takes the trick.`;
    case "HAND_SCORED":
      return `North–South have ${payload.newTotals.ns}, and East–West ${payload.newTotals.ew}.`;
  }
}

export const outcome = (hand) =>
  Object.entries(TEAM_NAMES)
    .map(([team, name]) => `${name}\u00a0${signed(change(hand, team))}`)
    .join(", ");

/** Every card was played in the open, so the replay can show all four hands from the start. */
export function replay({ events, dealtIn }, { rules }) {
  const placeOf = ({ suit, rank }) =>
    rules?.jokers === "deuce" && suit === "spades" && rank === "2"
      ? RANK_ORDER.indexOf("A") - 0.5
      : RANK_ORDER.indexOf(rank);
  const order = (card) => SUIT_ORDER.indexOf(card.suit) * RANK_ORDER.length + placeOf(card);
  const plays = events.filter(({ type }) => type === "CARD_PLAYED").map(({ payload }) => payload);
  const seats = {};
  for (const { seat } of dealtIn) {
    const cards = plays.filter((play) => play.seat === seat).map(({ card }) => card);
    seats[seat] = { cards: cards.sort((one, other) => order(one) - order(other)) };
  }
  const middle = {};
  const bids = {};
  return ({ type, payload }) => {
    if (type === "BID_PLACED") {
      bids[payload.seat] = seats[payload.seat].note = `bid ${bidOf(payload)}`;
    } else if (type === "CARD_PLAYED") {
      const player = seats[payload.seat];
      player.cards = player.cards.filter((card) => card !== payload.card);
      middle.cards = payload.currentTrick.map(({ card }) => card);
    } else if (type === "TRICK_COMPLETE") {
      const seat = payload.winnerSeat;
      seats[seat].note = `${bids[seat]} · ${count(payload.tricksWon[seat], "trick")}`;
    }
    return { middle, seats };
  };
}
