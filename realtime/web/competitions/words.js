// How competitions are written for people.

import { count, label, number, signed } from "../ui/words.js";

export const FORMATS = { freezeout: "Tournament", "round-robin": "Round-robin", league: "League" };

export const kindOf = ({ format, gameType }) =>
  `${label(gameType)} ${FORMATS[format].toLowerCase()}`;

export const isOver = ({ status }) => status === "finished" || status === "cancelled";

export function ordinal(place) {
  const kind = new Intl.PluralRules("en", { type: "ordinal" }).select(place);
  return number(place) + ({ one: "st", two: "nd", few: "rd" }[kind] ?? "th");
}

export const dayAndTime = (instant) =>
  new Date(instant).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

/** 75 becomes "1:15". */
export function clockFace(seconds) {
  const whole = Math.ceil(seconds);
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  const two = (value) => String(value).padStart(2, "0");
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(whole % 60)}`;
}

export function placing({ place, prize }) {
  const paid = prize ? ` ${count(prize, "chip")} went to your wallet.` : "";
  return `You finished ${ordinal(place)}.${paid}`;
}

const RESULTS = {
  won: "You won.",
  drew: "It is a draw.",
  lost: "You lost.",
  forfeited: "You lost by forfeit.",
  spared: "Your partner left, so this game does not count against you.",
};

/** Takes the payload of GAME_DECIDED. */
export function verdict({ result, byForfeit, rating, change }) {
  const told =
    result === "won" && byForfeit ? "You won: the other side forfeited." : RESULTS[result];
  return rating ? `${told} Your rating is ${rating} (${signed(change)}).` : told;
}
