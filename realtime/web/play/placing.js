// A thing's place and angle, as the protocol writes them.

import { FELT_TOP, overlap } from "./geometry.js";

// How far above the floor each rests, and how much a card adds to those beneath it.
const RESTS = { cards: 0.005, decks: 0.145, pieces: 0.08 };
const THICKNESS = 0.01;

const rounded = (value) => Math.round(value * 1000) / 1000;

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
