// Picking a thing up, and what happens where it is put down.
//
// A card from a pile or a hand stays there, for everybody else, until it lands. So a link that
// fails in mid-drag loses nothing, and a card that is only being sorted is never shown.

import { distance, inClearSpace, nearest, overlap, snapped } from "./geometry.js";
import { string } from "./json.js";
import { handInOrder, intoHand, newPile, ontoFelt } from "./moves.js";
import {
  bare,
  changed,
  inHand,
  leaving,
  outOfDeck,
  resting,
  together,
  withCards,
} from "./patches.js";
import { readFaces } from "./scene.js";

const PILE_REACH = 0.9;
// Much less, so that cards can be fanned or laid in a column.
const CARD_REACH = 0.25;
const FIT_IN_A_BAG = ["card", "token", "pawn", "counter"];

/** The top card of a pile, as a thing that can be carried. */
export function topCard(deck) {
  const raw = outOfDeck(deck, deck.cards[0]);
  return { ...deck, ...readFaces(raw), kind: "card", id: raw.id, raw, pile: deck.key };
}

/** Whether others see it move while it is carried. */
export const liesOnFelt = (thing) => !thing.pile && thing.map !== "hand";

function receives(target, thing, caught) {
  const gap = Math.min(distance(target, thing), distance(target, caught ?? thing));
  if (target.kind === "bag") return FIT_IN_A_BAG.includes(thing.kind) && gap < target.width / 2;
  if (thing.map === "pieces" || thing.cards?.length === 0) return false;
  if (target.kind === "deck") return gap < PILE_REACH;
  const alike = target.kind === "card" && thing.kind === "card" && target.faceUp === thing.faceUp;
  return alike && !caught && gap < CARD_REACH;
}

/** `{into}` a pile, card or bag, or else `{at}` a place, which a snap point may have `caught`. */
export function landing({ things, snapPoints }, thing, freely = false) {
  if (freely) return { at: thing };
  const caught = snapped(thing, snapPoints);
  const targets = things.filter(
    (other) => (thing.pile || other.key !== thing.key) && receives(other, thing, caught),
  );
  const into = nearest(targets, thing);
  return into ? { into } : { at: caught ?? thing, caught };
}

/** A patch that takes it from where it was, or null if somebody else has taken it meanwhile. */
function removal(table, thing) {
  const source = table.scene().find(thing.key);
  if (!source) return null;
  if (thing.map === "hand") return inHand(table.me, { [thing.id]: null });
  if (!thing.pile) return changed(thing, null);
  const index = source.cards.findIndex((card) => card.id === thing.id);
  return index < 0 ? null : leaving(source, source.cards.toSpliced(index, 1));
}

function bagItem(thing) {
  if (thing.kind !== "card") {
    const { position, rotation, packOrigin, ...item } = thing.raw;
    return item;
  }
  return {
    kind: "card",
    code: string(thing.id).split(":").at(-1) || "card",
    face: thing.face,
    ...(thing.back && { back: thing.back }),
    ...(thing.sideways && { orientation: "landscape" }),
  };
}

function putInto(table, thing, into, removed, origin) {
  table.selected.set(into.key);
  if (into.kind === "bag") {
    return together(removed, changed(into, { contents: [...into.contents, bagItem(thing)] }));
  }
  if (into.kind === "card") {
    return together(removed, changed(into, null), newPile(table, [thing, into].map(bare), into));
  }
  if (thing.kind === "card")
    return together(removed, withCards(into, [bare(thing), ...into.cards]));
  const deck = table.scene().find(thing.key);
  const cards = deck.cards.map((card) => outOfDeck(deck, card));
  // The empty place goes back to where the pile came from, unless that would be underneath.
  const home = overlap(origin, into) ? inClearSpace(origin, table.scene().things, 0) : origin;
  const emptied = together(changed(deck, resting(home, [])), leaving(deck, []));
  return together(emptied, withCards(into, [...cards, ...into.cards]));
}

/** `thing` has its new place; `origin` is how it was when it was picked up. */
export function putDown(table, thing, origin, freely) {
  const scene = table.scene();
  const removed = removal(table, thing);
  const { into, at } = landing(scene, thing, freely);
  if (!removed || (into && into.key === thing.pile)) return;
  if (into) table.write(putInto(table, thing, into, removed, origin));
  else if (liesOnFelt(thing)) table.write(changed(thing, resting(at, scene.things)));
  else table.write(together(removed, ontoFelt(table, bare(thing), at)));
}

/** Puts a card into the hand, or moves it there, so that `index` others come before it. */
export function putInHand(table, card, index) {
  const removed = removal(table, card);
  if (!removed) return;
  const others = table.scene().hand.filter((other) => other.key !== card.key);
  const inOrderWith = (id) => handInOrder(table, others.toSpliced(index, 0, { id }));
  if (card.map === "hand") return table.write(inOrderWith(card.id));
  const added = intoHand(table, [bare(card)]);
  const [id] = Object.keys(added.players[table.me].tray);
  table.write(together(removed, added, inOrderWith(id)));
}
