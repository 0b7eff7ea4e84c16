// What a move will probably do, to show until the server answers. A face or a roll is never guessed.

import { finite, list, withEntries } from "./json.js";
import { keyOf, splitKey } from "./scene.js";
import { dealtTo } from "./seats.js";

/** A state that is being changed by one move. */
class Sketch {
  things = [];
  newIds = [];

  constructor(state, me, { n, card }) {
    Object.assign(this, { state, me, n, knownCard: card });
  }

  get hand() {
    return list(this.state.players[this.me]?.hand);
  }

  get(key) {
    const { map, id } = splitKey(key);
    return map === "hand" ? this.hand.find((card) => card.id === id) : this.state[map]?.[id];
  }

  set(key, entity) {
    const { map, id } = splitKey(key);
    this.state = withEntries(this.state, [[map, withEntries(this.state[map], [[id, entity]])]]);
  }

  change(key, fields) {
    if (this.get(key)) this.set(key, { ...this.get(key), ...fields });
  }

  setHand(hand) {
    this.change(keyOf("players", this.me), { hand, held: hand.length });
  }

  /** Notes that the move brings something out, and gives its id. */
  bringOut(map, keptId) {
    const id = keptId ?? `new ${this.n}.${this.things.length}`;
    if (!keptId) this.newIds.push(id);
    this.things.push(keyOf(map, id));
    return id;
  }

  /** Removes a card or a piece, or a pile's top card, and gives it. */
  take(key) {
    const { map } = splitKey(key);
    const entity = this.get(key);
    if (!entity) return null;
    if (map === "decks") return this.takeFromPile(key, entity);
    if (map === "hand") this.setHand(this.hand.filter((card) => card !== entity));
    else this.set(key, null);
    return entity;
  }

  takeFromPile(key, { count, top }) {
    if (!count) return null;
    this.resize(key, count - 1, this.knownCard ? top : backOf(top));
    return this.knownCard ?? top;
  }

  resize(key, count, top) {
    const { packOrigin, isHome } = this.get(key);
    if (count || packOrigin || isHome) this.change(key, { count, top: count ? top : undefined });
    else this.set(key, null);
  }

  give(player, cards, index = this.hand.length) {
    const row = keyOf("players", player);
    if (player !== this.me) return this.change(row, { held: this.get(row)?.held + cards.length });
    const added = cards.map((card) => ({ ...card, id: this.bringOut("hand") }));
    this.setHand([...this.hand.slice(0, index), ...added, ...this.hand.slice(index)]);
  }

  takeSeveral(key, count) {
    return Array.from({ length: count }, () => this.take(key)).filter(Boolean);
  }
}

const backOf = (card) => ({ backImageUrl: card?.backImageUrl });
const isPiece = (key) => splitKey(key).map === "pieces";
const defined = (fields) =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));

function countInBag(sketch, bag, by) {
  const { count, infinite } = sketch.get(bag) ?? {};
  if (!infinite) sketch.change(bag, { count: Math.max(0, count + by) });
}

const PREDICTIONS = {
  move: (sketch, { thing, position, rotation }) =>
    sketch.change(thing, defined({ position, rotation })),

  flip: (sketch, { thing, faceUp }) =>
    sketch.change(thing, splitKey(thing).map === "decks" ? { isFaceUp: faceUp } : { faceUp }),

  draw(sketch, { thing, count = 1, index }) {
    if (isPiece(thing)) countInBag(sketch, thing, -count);
    else sketch.give(sketch.me, sketch.takeSeveral(thing, count), index);
  },

  put(sketch, { thing, onto, index, position, rotation }) {
    const taken = (!onto || sketch.get(onto)) && sketch.take(thing);
    if (!taken) return;
    if (!onto) {
      const { map, id } = splitKey(thing);
      const key = keyOf("cards", sketch.bringOut("cards", map === "hand" ? id : null));
      sketch.set(key, { ...taken, position, rotation, faceUp: rotation[0] === 0 });
    } else if (isPiece(onto)) countInBag(sketch, onto, 1);
    else if (splitKey(onto).map === "players") sketch.give(splitKey(onto).id, [taken], index);
    else if (sketch.get(onto)) sketch.resize(onto, sketch.get(onto).count + 1, taken);
  },

  stack(sketch, { things, position, rotation, faceUp }) {
    const cards = things.map((key) => sketch.take(key)).filter(Boolean);
    if (!cards.length) return;
    const pile = { position, rotation, isFaceUp: faceUp, count: cards.length, top: cards.at(-1) };
    sketch.set(keyOf("decks", sketch.bringOut("decks")), pile);
  },

  merge(sketch, { thing, onto, position }) {
    const [upper, lower] = [sketch.get(thing), sketch.get(onto)];
    if (!upper?.count || !lower) return;
    sketch.resize(onto, lower.count + upper.count, upper.top);
    sketch.change(thing, { position });
    sketch.resize(thing, 0);
  },

  deal(sketch, { thing }) {
    for (const { id } of dealtTo(sketch.state)) sketch.give(id, sketch.takeSeveral(thing, 1));
    // The answer names no cards, so these give way to the real ones.
    sketch.things = [];
  },

  shuffle: (sketch, { thing }) =>
    sketch.change(thing, { shuffledAt: -sketch.n, top: backOf(sketch.get(thing)?.top) }),

  roll: (sketch, { thing }) =>
    sketch.change(thing, { rolling: true, rollSeq: finite(sketch.get(thing)?.rollSeq, 0) + 1 }),

  count(sketch, { thing, by }) {
    const { value, maxValue } = sketch.get(thing) ?? {};
    const most = Math.max(value, finite(maxValue, Infinity));
    sketch.change(thing, { value: Math.min(value + by, most) });
  },

  show: (sketch, { thing, state }) => sketch.change(thing, { state }),

  arrange(sketch, { cards }) {
    const place = ({ id }) => (cards.includes(id) ? cards.indexOf(id) : cards.length);
    sketch.setHand([...sketch.hand].sort((a, b) => place(a) - place(b)));
  },

  name: (sketch, { name }) => sketch.change(keyOf("players", sketch.me), { metadata: { name } }),

  sit(sketch, { seat }) {
    if (!sketch.get(`players/seat${seat}`)) return;
    sketch.set(`players/seat${seat}`, null);
    sketch.change(keyOf("players", sketch.me), { seat });
  },
};

/** Gives the new `state`, the keys of the `things` brought out, and the `newIds` made for them. */
export function predict(state, me, pending) {
  const sketch = new Sketch(state, me, pending);
  PREDICTIONS[pending.move.do]?.(sketch, pending.move);
  return sketch;
}
