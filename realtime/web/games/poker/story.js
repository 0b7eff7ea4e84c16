// Poker's events as scenes, sentences and pictures.

import { payloadOf, still } from "../../table/pacer.js";
import { otherPlayers } from "../../table/standing.js";
import { cardName } from "../../ui/card.js";
import { label, number, signed } from "../../ui/words.js";

const ACTION_MS = 700;
const FLOP_CARD_MS = 350;
const STREET_MS = 1100;
const RESULT_MS = 1800;
const SHOWDOWN_MS = 3500;
// Among people, there is time to decide to show a card.
const SHOWING_MS = 3500;
const FLOP_SIZE = 3;

/** With nobody left to bet, the hands are turned up and the board comes a card at a time. */
function runOut(start, view, pot) {
  const places = start.places.map(
    (place) =>
      place && {
        ...place,
        bet: 0,
        allIn: place.dealtIn && !place.stack,
        cards: view.places[place.seat]?.cards,
      },
  );
  const scenes = [];
  for (let size = start.board.length; size <= view.board.length; size++) {
    const board = view.board.slice(0, size);
    scenes.push({
      view: still(start, { places, board, pot, pots: [], myHandName: null, runningOut: true }),
      hold: size > 0 && size < FLOP_SIZE ? FLOP_CARD_MS : STREET_MS,
    });
  }
  return scenes;
}

/** The table as it was dealt, for a hand in which the blinds left nobody with a move. */
function asDealt(view, before, { dealtIn }) {
  const stackOf = ({ seat, stack }) => dealtIn.find((one) => one.seat === seat)?.stack ?? stack;
  const places = view.places.map((place) => place && { ...place, stack: stackOf(place) });
  return { ...view, places, board: [], result: null, table: before.table };
}

function afterMove(before, { seat, action, bet, stack, pot }) {
  const moved = { lastAction: action, bet, stack, folded: action === "fold" };
  const places = before.places.map((place) =>
    place?.seat === seat ? { ...place, ...moved } : place,
  );
  return still(before, { places, pot });
}

function resultHold(view, { shown }) {
  if (shown.length) return SHOWDOWN_MS;
  return otherPlayers(view).length ? SHOWING_MS : RESULT_MS;
}

/** The view has already swept up the move that closes a street, and any cards dealt after it. */
export function scenes(view, events, before) {
  const [started, acted, dealt, ended] = [
    "HAND_STARTED",
    "PLAYER_ACTED",
    "BOARD_DEALT",
    "HAND_ENDED",
  ].map((type) => payloadOf(events, type));
  if (payloadOf(events, "CARDS_REVEALED")) return [{ view, hold: RESULT_MS }];
  const last = { view, hold: ended && resultHold(view, ended) };
  if (started && dealt && ended)
    return [...runOut(asDealt(view, before, started), view, dealt.pot), last];
  if (!acted || !(dealt || ended)) return [last];

  const moved = afterMove(before, acted);
  const closing = { view: { ...moved, sweeping: true }, hold: ACTION_MS };
  return [closing, ...(dealt && ended ? runOut(moved, view, dealt.pot) : []), last];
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
    case "CARDS_REVEALED":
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
