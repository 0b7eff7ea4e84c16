// What a player can do with things, beyond carrying them.

import { parseCard } from "../ui/card.js";
import { inClearSpace, inPlayingSpot, overlap } from "./geometry.js";
import { position, resting, rotation } from "./placing.js";
import { keyOf } from "./scene.js";
import { allSeats } from "./seats.js";

const SUIT_ORDER = ["spades", "hearts", "clubs", "diamonds"];
const RANK_ORDER = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"];
// Room for a token, since the page cannot know what will come out of a bag.
const FROM_A_BAG = { map: "pieces", width: 1.5, depth: 1.5, angle: 0 };

const yawOf = (table) => table.camera.view.get().yaw;
export const ownHand = (table) => keyOf("players", table.me);

/** Makes a move, and selects what it brings out. */
export function actAndSelect(table, move) {
  const [key] = table.act(move).things;
  if (key) table.selected.set(key);
}

/** `card` is in the hand or on top of a pile, and has the place where it is to lie. */
export function lay(table, card) {
  const place = resting({ ...card, map: "cards" }, table.scene().things);
  actAndSelect(table, { do: "put", thing: card.key, ...place });
}

/** `cards` are bottom first. */
export function newPile(table, cards, where) {
  const things = cards.map(({ key }) => key);
  const place = resting({ ...where, map: "decks" }, []);
  actAndSelect(table, { do: "stack", things, faceUp: where.faceUp, ...place });
}

export const arrange = (table, cards) =>
  table.act({ do: "arrange", cards: cards.map(({ id }) => id) });

export const draw = (table, deck, count = 1) => table.act({ do: "draw", thing: deck.key, count });
export const deal = (table, deck) => table.act({ do: "deal", thing: deck.key });
export const shuffle = (table, deck) => table.act({ do: "shuffle", thing: deck.key });
export const roll = (table, die) => table.act({ do: "roll", thing: die.key });
export const count = (table, counter, by) => table.act({ do: "count", thing: counter.key, by });

export const flip = (table, thing) =>
  table.act({ do: "flip", thing: thing.key, faceUp: !thing.faceUp });

export function turn(table, thing) {
  const turned = rotation({ ...thing, angle: thing.angle + 90 });
  table.act({ do: "move", thing: thing.key, rotation: turned });
}

export const nextState = (table, piece) =>
  table.act({ do: "show", thing: piece.key, state: (piece.state + 1) % piece.states.length });

export const pickUp = (table, card) =>
  actAndSelect(table, { do: "put", thing: card.key, onto: ownHand(table) });

/** From the hand to this player's side of the table's middle. */
export function play(table, card, faceUp) {
  const yaw = yawOf(table);
  const crowded = allSeats(table.state.get()).length > 2;
  const laid = inPlayingSpot({ ...card, angle: -yaw, faceUp }, table.scene().things, yaw, crowded);
  lay(table, laid);
  table.camera.reveal(laid);
}

/** The loose cards that touch this one, or touch those, bottom first. */
function heapAround(table, card) {
  const others = new Set(table.scene().things.filter((thing) => thing.kind === "card"));
  const heap = new Set([card]);
  for (const member of heap) {
    for (const other of others) {
      if (overlap(member, other) && others.delete(other)) heap.add(other);
    }
  }
  return [...heap].sort((a, b) => a.y - b.y);
}

/** The pile is face down if any of the cards was, so that stacking shows nothing new. */
export function stack(table, card) {
  const heap = heapAround(table, card);
  newPile(table, heap, { ...card, faceUp: heap.every((one) => one.faceUp) });
}

export function sortHand(table) {
  const order = ({ face, name }) => {
    const { suit, rank } = parseCard(face.replace("gen:std52/", "")) ?? {};
    return suit ? `${SUIT_ORDER.indexOf(suit)} ${RANK_ORDER.indexOf(rank)}` : name || face;
  };
  const { compare } = new Intl.Collator("en", { numeric: true });
  const sorted = [...table.scene().hand].sort((a, b) => compare(order(a), order(b)));
  arrange(table, sorted);
}

/** A card goes to the hand, and anything else beside the bag. */
export function takeFromBag(table, bag) {
  const { things } = table.scene();
  const spot = inClearSpace({ ...FROM_A_BAG, x: bag.x, z: bag.z }, things, yawOf(table));
  table.act({ do: "draw", thing: bag.key, position: position(spot, things) });
}
