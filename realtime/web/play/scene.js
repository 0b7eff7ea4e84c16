// Reads the table's state into things whose every field has the right type and a sane size.
// `angle` is in degrees, clockwise from above. A `face` is empty while it is unknown.

import { CARD, FELT, FELT_TOP, withinFelt } from "./geometry.js";
import { clamp, entries, finite, isObject, list, positive, string, text } from "./json.js";
import { SEATS, seatName } from "./seats.js";

const MOST_DRAWN = {
  cards: 2000,
  decks: 500,
  pieces: 2000,
  overlays: 50,
  snapPoints: 500,
  hand: 500,
};
const RADII = { token: 0.75, pawn: 0.3, counter: 0.6, die: 0.55, bag: 0.9, model: 1.42 };

export const keyOf = (map, id) => `${map}/${id}`;

export function splitKey(key) {
  const slash = key.indexOf("/");
  return { map: key.slice(0, slash), id: key.slice(slash + 1) };
}

/** The seat for which a pile or a piece was laid out, or NaN. */
const homeSeat = (id) => Number(/^\w+:seat([0-3]):/.exec(id)?.[1]);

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
  name: text(card.name),
  sideways: card.orientation === "landscape",
});

function card(raw) {
  const angle = degrees(list(raw.rotation)[2]);
  return { kind: "card", ...CARD, ...place(raw), ...readFaces(raw), faceUp: raw.faceUp, angle };
}

function deck(raw, id) {
  const top = readFaces(raw.top ?? {});
  return {
    kind: "deck",
    ...CARD,
    ...place(raw),
    angle: fromRadians(raw),
    name: text(raw.name) || (raw.packOrigin ? text(id.split(":").slice(2).join(":")) : ""),
    faceUp: Boolean(raw.isFaceUp),
    count: finite(raw.count, 0),
    top: { ...top, back: top.back || string(raw.deckBackImageUrl) },
    isHome: Boolean(raw.isHome),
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
    value: raw.rolling === true ? "?" : finite(raw.value, kind === "die" ? 1 : maxValue),
    sides: clamp(Math.trunc(finite(raw.sides, 6)), 2, 1000),
    rollSeq: finite(raw.rollSeq, 0),
    count: finite(raw.count, 0),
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

/** Where several seats have a counter of one name, each is called after its seat's player. */
function withOwners(state, pieces) {
  const counters = pieces.filter(({ kind, seat }) => kind === "counter" && seat >= 0);
  const oneSeatOf = new Map(counters.map(({ name, seat }) => [name, seat]));
  const common = counters.filter(({ name, seat }) => oneSeatOf.get(name) !== seat);
  const names = new Set(common.map(({ name }) => name));
  const owners = SEATS.map((seat) => seatName(state, seat));
  return pieces.map((one) =>
    one.kind === "counter" && names.has(one.name) ? { ...one, owner: owners[one.seat] } : one,
  );
}

/** Gives a function from state to scene. What has not changed comes back as the same object. */
export function sceneReader() {
  const known = new WeakMap();
  let last = {};

  function all(map, pairs, read) {
    const things = [];
    for (const [id, raw] of pairs.slice(0, MOST_DRAWN[map])) {
      if (!isObject(raw)) continue;
      if (!known.has(raw)) {
        const thing = read(raw, id);
        known.set(raw, thing && { ...thing, map, id, key: keyOf(map, id), seat: homeSeat(id) });
      }
      if (known.get(raw)) things.push(known.get(raw));
    }
    return things;
  }

  function scene(state, me) {
    const inState = (map, read) => all(map, entries(state[map]), read);
    const things = [
      ...inState("decks", deck),
      ...inState("cards", card),
      ...withOwners(state, inState("pieces", piece)),
    ];
    const held = list(state.players[me]?.hand).map((raw) => [raw.id, raw]);
    const hand = all("hand", held, (raw) => card({ ...raw, faceUp: true }));
    return {
      things,
      hand,
      overlays: inState("overlays", overlay),
      snapPoints: inState("snapPoints", snapPoint),
      find: (key) => [...things, ...hand].find((thing) => thing.key === key),
    };
  }

  return (state, me) => {
    if (last.state !== state) last = { state, scene: scene(state, me) };
    return last.scene;
  };
}
