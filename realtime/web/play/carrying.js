// Picking a thing up, and what happens where it is put down.
//
// A card from a pile or a hand stays there, for everybody else, until it lands. So a link that
// fails in mid-drag loses nothing, and a card that is only being sorted is never shown.

import { distance, inClearSpace, nearest, overlap, snapped } from "./geometry.js";
import { arrange, lay, newPile, ownHand } from "./moves.js";
import { position, resting } from "./placing.js";

const PILE_REACH = 0.9;
// Much less, so that cards can be fanned or laid in a column.
const CARD_REACH = 0.25;
const FIT_IN_A_BAG = ["card", "token", "pawn", "counter"];

/** The top card of a pile, as a thing that can be carried. */
export const topCard = (deck) => ({ ...deck, ...deck.top, kind: "card", pile: deck.key });

/** Whether others see it move while it is carried. */
export const liesOnFelt = (thing) => !thing.pile && thing.map !== "hand";

function receives(target, thing, caught) {
  const gap = Math.min(distance(target, thing), distance(target, caught ?? thing));
  if (target.kind === "bag") return FIT_IN_A_BAG.includes(thing.kind) && gap < target.width / 2;
  if (thing.map === "pieces" || thing.count === 0) return false;
  // A pile is held by its corner, so people aim with the pointer as much as with the pile.
  const aimedAt = thing.kind === "deck" && thing.pointer && overlap(thing.pointer, target);
  if (target.kind === "deck") return gap < PILE_REACH || aimedAt;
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

function putInto(table, thing, into, origin) {
  if (into.kind === "card") return newPile(table, [into, thing], into);
  table.selected.set(into.key);
  if (thing.kind !== "deck") return table.act({ do: "put", thing: thing.key, onto: into.key });
  // The empty place goes back to where the pile came from, unless that would be underneath.
  const home = overlap(origin, into) ? inClearSpace(origin, table.scene().things, 0) : origin;
  table.act({ do: "merge", thing: thing.key, onto: into.key, position: position(home, []) });
}

/** `thing` has its new place; `origin` is how it was when it was picked up. */
export function putDown(table, thing, origin, freely) {
  const scene = table.scene();
  const { into, at } = landing(scene, thing, freely);
  if (into && into.key === thing.pile) return;
  if (into) putInto(table, thing, into, origin);
  else if (liesOnFelt(thing))
    table.act({ do: "move", thing: thing.key, ...resting(at, scene.things) });
  else lay(table, at);
}

/** Puts a card into the hand, or moves it there, so that `index` others come before it. */
export function putInHand(table, card, index) {
  if (card.pile) return table.act({ do: "draw", thing: card.pile, index });
  if (card.map !== "hand")
    return table.act({ do: "put", thing: card.key, onto: ownHand(table), index });
  const others = table.scene().hand.filter((other) => other.key !== card.key);
  arrange(table, [...others.slice(0, index), card, ...others.slice(index)]);
}
