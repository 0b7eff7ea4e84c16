// The halves of a move. Each gives a patch in the stock client's shapes; `together` joins them.

import { randomId } from "./chance.js";
import { FELT_TOP, overlap } from "./geometry.js";
import { isObject, string } from "./json.js";

// How far above the floor each rests, and how much a card adds to those beneath it.
const RESTS = { cards: 0.005, decks: 0.145, pieces: 0.08 };
const THICKNESS = 0.01;

const rounded = (value) => Math.round(value * 1000) / 1000;

/** One patch from several. Unlike a merge, it keeps the nulls. */
export function together(...patches) {
  const result = Object.create(null);
  for (const [key, value] of patches.flatMap((patch) => Object.entries(patch ?? {}))) {
    result[key] = isObject(result[key]) && isObject(value) ? together(result[key], value) : value;
  }
  return result;
}

export const changed = ({ map, id }, fields) => ({ [map]: { [id]: fields } });
export const inHand = (player, tray) => ({ players: { [player]: { tray } } });

export function rotation({ map, angle, faceUp }) {
  const turn = ((angle % 360) + 360) % 360;
  if (map === "decks") return [0, (((360 - turn) % 360) * Math.PI) / 180, 0];
  return map === "pieces" ? [0, turn, 0] : [faceUp ? 0 : 180, 0, turn];
}

/** On top of whatever of its own sort is there. */
export function position(thing, things) {
  const beneath = things.filter(
    (other) => other.map === thing.map && other.key !== thing.key && overlap(thing, other),
  );
  const floor = (thing.floor ?? FELT_TOP) + RESTS[thing.map];
  const y = Math.max(floor, ...beneath.map((other) => other.y + THICKNESS));
  return [thing.x, y, thing.z].map(rounded);
}

export const resting = (thing, things) => ({
  position: position(thing, things),
  rotation: rotation(thing),
});

/** `cards` are top first. */
export const withCards = (deck, cards) =>
  changed(deck, { cards: deck.faceUp ? cards : cards.toReversed() });

/** A pile that a pack laid out keeps its place when it is empty. One made in play goes. */
export const leaving = (deck, cards) =>
  cards.length || deck.raw.packOrigin ? withCards(deck, cards) : changed(deck, null);

/** A card as a deck or a hand holds it: with its id, and nothing of where it lay. */
export function bare({ id, raw }) {
  const { position, rotation, handOrder, ...card } = raw;
  return { ...card, id };
}

export const outOfDeck = (deck, card) => ({
  ...card,
  backImageUrl: string(card.backImageUrl) || deck.back,
});

/** The card's own id, unless writing to it would replace another card. */
export function freeId(card, ...maps) {
  const id = string(card.id) || "card";
  return maps.some((map) => isObject(map) && Object.hasOwn(map, id)) ? `${id}~${randomId()}` : id;
}
