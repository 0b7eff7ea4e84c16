// What a player can do with things, beyond carrying them. Each move is one patch.

import { parseCard } from "../ui/card.js";
import { randomBelow, randomId, shuffled } from "./chance.js";
import { inClearSpace, overlap, plus, turned } from "./geometry.js";
import { clamp, finite, positive, string, text } from "./json.js";
import { bare, changed, freeId, inHand, leaving, outOfDeck } from "./patches.js";
import { resting, rotation, together, withCards } from "./patches.js";
import { defaultRadius, keyOf } from "./scene.js";
import { people } from "./seats.js";

const SUIT_ORDER = ["spades", "hearts", "clubs", "diamonds"];
const RANK_ORDER = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"];

const yawOf = (table) => table.camera.view.get().yaw;
const inClear = (table, thing) => inClearSpace(thing, table.scene().things, yawOf(table));

/** A patch that adds cards to the end of a player's hand. */
export function intoHand(table, cards, player = table.me) {
  const held = table.state.get().players?.[player]?.tray;
  const tray = Object.create(null);
  for (const card of cards) {
    const id = freeId(card, held, tray);
    tray[id] = { ...card, id };
  }
  return inHand(player, tray);
}

/** A patch that lays a card on the felt as `where` says. The card becomes the selected thing. */
export function ontoFelt(table, card, where) {
  const id = freeId(card, table.state.get().cards);
  const laid = { ...where, map: "cards", id, key: keyOf("cards", id) };
  table.selected.set(laid.key);
  return changed(laid, { ...card, id, ...resting(laid, table.scene().things) });
}

/** A patch that makes a new pile of loose cards, given top first. */
export function newPile(table, cards, where) {
  const id = `deck:${table.me}:pile-${randomId()}`;
  const pile = { ...where, map: "decks", id, key: keyOf("decks", id) };
  const fields = { id, isFaceUp: pile.faceUp, deckBackImageUrl: string(cards[0].backImageUrl) };
  table.selected.set(pile.key);
  return together(changed(pile, { ...fields, ...resting(pile, []) }), withCards(pile, cards));
}

export const handInOrder = (table, cards) =>
  inHand(table.me, Object.fromEntries(cards.map(({ id }, handOrder) => [id, { handOrder }])));

export function draw(table, deck, chosen) {
  const cards = chosen.map((card) => outOfDeck(deck, card));
  const rest = deck.cards.filter((card) => !chosen.includes(card));
  table.write(together(leaving(deck, rest), intoHand(table, cards)));
}

/** One card to each player who has a seat. */
export function deal(table, deck) {
  const players = people(table.state.get()).filter(({ seat }) => seat !== null);
  const hands = players
    .slice(0, deck.cards.length)
    .map(({ id }, index) => intoHand(table, [outOfDeck(deck, deck.cards[index])], id));
  table.write(together(leaving(deck, deck.cards.slice(hands.length)), ...hands));
}

export const shuffle = (table, deck) =>
  table.write(changed(deck, { cards: shuffled(deck.cards), shuffledAt: Date.now() }));

export function flip(table, thing) {
  const faceUp = !thing.faceUp;
  const fields =
    thing.kind === "deck" ? { isFaceUp: faceUp } : { rotation: rotation({ ...thing, faceUp }) };
  table.write(changed(thing, fields));
}

export const turn = (table, thing, degrees) =>
  table.write(changed(thing, { rotation: rotation({ ...thing, angle: thing.angle + degrees }) }));

export const pickUp = (table, card) =>
  table.write(together(changed(card, null), intoHand(table, [bare(card)])));

/** From the hand to a clear spot on this player's side of what they can see. */
export function play(table, card, faceUp) {
  const { view } = table.camera;
  const spot = plus(view.get(), turned({ x: 0, z: 2.7 }, -yawOf(table)));
  const where = inClear(table, { ...card, ...spot, angle: -yawOf(table), faceUp });
  const laid = ontoFelt(table, bare(card), where);
  table.write(together(inHand(table.me, { [card.id]: null }), laid));
}

/** The loose cards that touch this one, or touch those, top first. */
function heapAround(table, card) {
  const others = new Set(table.scene().things.filter((thing) => thing.kind === "card"));
  const heap = new Set([card]);
  for (const member of heap) {
    for (const other of others) {
      if (overlap(member, other) && others.delete(other)) heap.add(other);
    }
  }
  return [...heap].sort((a, b) => b.y - a.y);
}

/** The pile is face down if any of the cards was, so that stacking shows nothing new. */
export function stack(table, card) {
  const heap = heapAround(table, card);
  const pile = newPile(table, heap.map(bare), { ...card, faceUp: heap.every((one) => one.faceUp) });
  table.write(together(...heap.map((one) => changed(one, null)), pile));
}

export function sortHand(table) {
  const name = ({ face }) => {
    const { suit, rank } = parseCard(face.replace("gen:std52/", "")) ?? {};
    return suit ? `${SUIT_ORDER.indexOf(suit)} ${RANK_ORDER.indexOf(rank)}` : face;
  };
  const { compare } = new Intl.Collator("en", { numeric: true });
  table.write(
    handInOrder(
      table,
      table.scene().hand.toSorted((a, b) => compare(name(a), name(b))),
    ),
  );
}

/** A pack may start a counter outside its range, so the range stretches to where it is. */
export function count(table, { value, maxValue, ...counter }, step) {
  const next = clamp(value + step, Math.min(0, value), Math.max(maxValue, value));
  table.write(changed(counter, { value: next }));
}

export const roll = (table, die) =>
  table.write(changed(die, { value: 1 + randomBelow(die.sides), rollSeq: die.rollSeq + 1 }));

export const nextState = (table, piece) =>
  table.write(changed(piece, { state: (piece.state + 1) % piece.states.length }));

function pieceFromBag(table, item, spot) {
  const kind = ["pawn", "counter"].includes(item.kind) ? item.kind : "token";
  const radius = positive(item.radius, defaultRadius(kind));
  const id = `piece:${table.me}:${kind}-${randomId()}`;
  const piece = inClear(table, {
    ...spot,
    map: "pieces",
    id,
    width: 2 * radius,
    depth: 2 * radius,
  });
  const maxValue = finite(item.maxValue, 20);
  return changed(piece, {
    ...item,
    kind,
    name: text(item.name),
    radius,
    ...(kind === "counter" && { maxValue, value: finite(item.value, maxValue) }),
    ...resting(piece, table.scene().things),
  });
}

/** A card goes to the hand, and anything else beside the bag. */
export function takeFromBag(table, bag) {
  const { contents } = bag;
  const mode = bag.raw.drawMode;
  const index =
    mode === "fifo" ? 0 : mode === "lifo" ? contents.length - 1 : randomBelow(contents.length);
  const item = contents[index];
  const card = {
    id: `card:${table.me}:${text(item.code)}-${randomId()}`,
    faceImageUrl: string(item.face) || "card",
    backImageUrl: string(item.back) || "gen:std52/back",
    ...(item.orientation === "landscape" && { orientation: "landscape" }),
  };
  const spot = { x: bag.x, z: bag.z, angle: -yawOf(table) };
  const taken = item.kind === "card" ? intoHand(table, [card]) : pieceFromBag(table, item, spot);
  const rest = bag.infinite ? null : changed(bag, { contents: contents.toSpliced(index, 1) });
  table.write(together(rest, taken));
}
