// Reads the table's state into things whose every field has the right type and a sane size.
// `angle` is in degrees, clockwise from above. `raw` is for writing back, never for drawing.

import { CARD, FELT, FELT_TOP, withinFelt } from "./geometry.js";
import { clamp, entries, finite, isObject, list, positive, string, text } from "./json.js";

const MOST_DRAWN = {
  cards: 2000,
  decks: 500,
  pieces: 2000,
  overlays: 50,
  snapPoints: 500,
  hand: 500,
};
const RADII = { token: 0.75, pawn: 0.3, counter: 0.6, die: 0.55, bag: 0.9, model: 1.42 };

export const defaultRadius = (kind) => RADII[kind];
export const keyOf = (map, id) => `${map}/${id}`;

const degrees = (value) => finite(value, 0) % 360;
// Decks and overlays are turned in radians, and the other way round.
const fromRadians = (raw) => degrees((-finite(list(raw.rotation)[1], 0) * 180) / Math.PI);
const height = (value, fallback) => clamp(finite(value, fallback), 0, 50);
const onFelt = (x, z) => withinFelt({ x: finite(x, 0), z: finite(z, 0) });

function place(raw) {
  const [x, y, z] = list(raw.position);
  return { ...onFelt(x, z), y: height(y, 0) };
}

export const readFaces = (card) => ({
  face: string(card.faceImageUrl),
  back: string(card.backImageUrl),
  sideways: card.orientation === "landscape",
});

// A move that crosses with a deletion leaves an entity with only a position: it is not drawn.
function card(raw) {
  if (!string(raw.faceImageUrl)) return null;
  const [flip, , turn] = list(raw.rotation);
  const faceUp = Math.cos((degrees(flip) * Math.PI) / 180) > 0;
  const order = finite(raw.handOrder, Infinity);
  return {
    kind: "card",
    ...CARD,
    ...place(raw),
    ...readFaces(raw),
    faceUp,
    angle: degrees(turn),
    order,
  };
}

function deck(raw, id) {
  if (!Array.isArray(raw.cards)) return null;
  const faceUp = Boolean(raw.isFaceUp);
  const cards = raw.cards.filter(isObject);
  return {
    kind: "deck",
    ...CARD,
    ...place(raw),
    angle: fromRadians(raw),
    name: raw.packOrigin ? text(id.split(":").slice(2).join(":")) : "",
    faceUp,
    /** Top first. */
    cards: faceUp ? cards : cards.toReversed(),
    back: string(raw.deckBackImageUrl),
    shuffledAt: finite(raw.shuffledAt, 0),
  };
}

function piece(raw) {
  if (!string(raw.kind)) return null;
  const kind = Object.hasOwn(RADII, raw.kind) ? raw.kind : "token";
  const size = 2 * clamp(positive(raw.radius, RADII[kind]), 0.2, FELT.z);
  const states = list(raw.states).map((one) => ({
    face: string(one?.face),
    name: text(one?.name),
  }));
  const state = clamp(Math.trunc(finite(raw.state, 0)), 0, Math.max(0, states.length - 1));
  const color = text(raw.color);
  const maxValue = finite(raw.maxValue, 20);
  return {
    kind,
    width: size,
    depth: size,
    ...place(raw),
    angle: degrees(list(raw.rotation)[1]),
    name: text(raw.name),
    color: !/var\(/i.test(color) && CSS.supports("color", color) ? color : null,
    face: states[state]?.face || string(raw.imageUrl),
    states,
    state,
    snaps: raw.snap !== false,
    maxValue,
    value: finite(raw.value, kind === "die" ? 1 : maxValue),
    sides: clamp(Math.trunc(finite(raw.sides, 6)), 2, 1000),
    rollSeq: finite(raw.rollSeq, 0),
    contents: list(raw.contents).filter(isObject),
    infinite: Boolean(raw.infinite),
  };
}

function overlay(raw) {
  if (!string(raw.imageUrl)) return null;
  const depth = clamp(positive(raw.scale, 10), 0.1, 4 * FELT.x);
  const width = depth * clamp(positive(raw.ratio, 1), 0.05, 20);
  return { ...place(raw), width, depth, angle: fromRadians(raw), face: raw.imageUrl };
}

function snapPoint(raw) {
  if (!Array.isArray(raw.position)) return null;
  const [x, z] = raw.position;
  const point = { ...onFelt(x, z), floor: height(raw.y, FELT_TOP), turn: finite(raw.rotation) };
  const radius = Math.min(positive(raw.radius, 0.9), FELT.x);
  if (raw.kind !== "grid")
    return { ...point, radius, width: 2 * radius, depth: 2 * radius, angle: 0 };
  const pitch = clamp(positive(raw.pitch, 1), 0.01, 2 * FELT.x);
  // Cells beyond the felt's reach are dropped in pairs, which leaves the others where they were.
  const reach = Math.ceil((5 * FELT.x) / pitch);
  const cells = (given) => {
    const count = Math.ceil(positive(given, 1));
    return count > reach ? reach + ((count - reach) % 2) : count;
  };
  const [width, depth] = [cells(raw.cols) * pitch, cells(raw.rows) * pitch];
  const yawStep = clamp(positive(raw.yawStep, 90), 0.01, 360);
  return { ...point, pitch, width, depth, angle: degrees(raw.rotation), yawStep };
}

/** Gives a function from state to scene. What has not changed comes back as the same object. */
export function sceneReader(me) {
  const known = new WeakMap();
  let last = {};

  function all(map, source, read) {
    const things = [];
    for (const [id, raw] of entries(source).slice(0, MOST_DRAWN[map])) {
      if (!isObject(raw)) continue;
      if (!known.has(raw)) {
        const thing = read(raw, id);
        known.set(raw, thing && { ...thing, map, id, key: keyOf(map, id), raw });
      }
      if (known.get(raw)) things.push(known.get(raw));
    }
    return things;
  }

  function scene(state) {
    const things = [
      ...all("decks", state.decks, deck),
      ...all("cards", state.cards, card),
      ...all("pieces", state.pieces, piece),
    ];
    const hand = all("hand", state.players?.[me]?.tray, (raw) => card({ ...raw, rotation: [] }));
    return {
      things,
      hand: hand.sort((a, b) => a.order - b.order || 0),
      overlays: all("overlays", state.overlays, overlay),
      snapPoints: all("snapPoints", state.snapPoints, snapPoint),
      find: (key) => [...things, ...hand].find((thing) => thing.key === key),
    };
  }

  return (state) => {
    if (last.state !== state) last = { state, scene: scene(state) };
    return last.scene;
  };
}
