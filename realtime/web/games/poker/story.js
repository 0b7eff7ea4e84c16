// Poker's events as scenes, sentences and pictures.

import { payloadOf, still } from "../../table/pacer.js";
import { cardName } from "../../ui/card.js";
import { label, number, signed } from "../../ui/words.js";

const ACTION_MS = 700;
const STREET_MS = 900;
const RESULT_MS = 1800;
const SHOWDOWN_MS = 3500;

/** The view has already swept up the move that closes a street, and any cards dealt after it. */
export function scenes(view, events, before) {
  const acted = payloadOf(events, "PLAYER_ACTED");
  const streets = events.filter(({ type }) => type === "BOARD_DEALT").map(({ payload }) => payload);
  const ended = payloadOf(events, "HAND_ENDED");
  const last = { view, hold: ended && (ended.shown.length ? SHOWDOWN_MS : RESULT_MS) };
  if (!acted || !(streets.length || ended)) return [last];

  const { seat, action, bet, stack, pot } = acted;
  const moved = { lastAction: action, bet, stack, folded: action === "fold" };
  const places = before.places.map((place) =>
    place?.seat === seat ? { ...place, ...moved } : place,
  );
  const faceUp = places.map(
    (place) => place && { ...place, bet: 0, cards: view.places[place.seat]?.cards },
  );
  const runOut = (ended ? streets : []).map((street) => ({
    view: still(before, { places: faceUp, board: street.board, pot: street.pot }),
    hold: STREET_MS,
  }));
  return [{ view: still(before, { places, pot }), hold: ACTION_MS }, ...runOut, last];
}

function potName(index, pots) {
  if (index === 0) return "main pot";
  return pots.length > 2 ? `side pot ${index}` : "side pot";
}

/** A line for each pot, and one for the rake if there is any. */
export function resultLines({ pots, shown, rake }, name) {
  const share = ({ seat, amount }) => {
    const hand = shown.find((entry) => entry.seat === seat)?.hand;
    return `${name(seat)} wins ${number(amount)}${hand ? ` (${hand})` : ""}`;
  };
  const lines = pots.map(({ winners }, index) => {
    const heading = pots.length > 1 ? `${label(potName(index, pots))}: ` : "";
    return heading + winners.map(share).join(", ");
  });
  return rake ? [...lines, `Rake ${number(rake)}`] : lines;
}

export const outcome = (result, name) => resultLines(result, name).join(". ");

const listed = (cards) => cards.map(cardName).join(", ");

function deed({ action, paid, bet }) {
  if (action === "raise") return `makes it ${number(bet)}`;
  return action === "call" ? `calls ${number(paid)}` : `${action}s`;
}

export function narrate({ type, payload }, name) {
  switch (type) {
    case "HAND_STARTED":
      return `${name(payload.button)} has the button.`;
    case "HOLE_CARDS":
      return `${name(payload.seat)} holds ${listed(payload.cards)}.`;
    case "TIMED_OUT":
      return `${name(payload.seat)} ran out of time.`;
    case "PLAYER_ACTED":
      return `${name(payload.seat)} ${deed(payload)}.`;
    case "BOARD_DEALT":
      return `${label(payload.street)}: ${listed(payload.cards)}.`;
    case "CARDS_SHOWN":
      return `${name(payload.seat)} shows ${listed(payload.cards)}.`;
    case "CARDS_MUCKED":
      return `${name(payload.seat)} mucks.`;
    case "HAND_ENDED":
      return `${outcome(payload, name)}.`;
  }
}

export function replay() {
  const middle = {};
  const seats = {};
  return ({ type, payload }) => {
    const player = seats[payload.seat];
    if (payload.pot !== undefined) middle.note = `Pot ${number(payload.pot)}`;
    if (type === "HAND_STARTED") {
      for (const { seat, stack } of payload.dealtIn)
        seats[seat] = { cards: [null, null], stack, note: number(stack) };
    } else if (type === "HOLE_CARDS" || type === "CARDS_SHOWN") {
      player.cards = payload.cards;
    } else if (type === "PLAYER_ACTED") {
      player.stack = payload.stack;
      player.note = `${number(payload.stack)} · ${deed(payload)}`;
      if (payload.action === "fold") player.cards = [];
    } else if (type === "BOARD_DEALT") {
      middle.cards = payload.board;
      for (const other of Object.values(seats))
        if (other.cards.length) other.note = number(other.stack);
    } else if (type === "HAND_ENDED") {
      for (const { seat, stack, net } of payload.stacks)
        seats[seat].note = `${number(stack)} (${signed(net)})`;
    }
    return { middle, seats };
  };
}
