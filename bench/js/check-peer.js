// `check-peer.js CLIENT URL`: through its own client, a peer hides hands and refuses bad moves.

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { loadClient } from "./clients/index.js";
import { BLIND_NIL, SEATS } from "./peers/spades.js";

// boardgame.io refuses in silence, so a refusal is a move that nobody has seen after this long.
const SILENCE_MS = 120;

let prompt = null;
let sightings = 0;
const open = await loadClient(process.argv[2]);
const { seats } = await open(process.argv[3], {
  prompted: (seat, legal) => (prompt = { seat, legal }),
  sawMove: () => sightings++,
  refused: () => {},
  dropped: (why) => assert.fail(`A socket was lost: ${why}`),
});

/** Every list of 13 numbers, however deep. */
function handsIn(value) {
  if (value === null || typeof value !== "object") return [];
  const isHand = Array.isArray(value) && value.length === 13 && value.every(Number.isInteger);
  return isHand ? [[...value]] : Object.values(value).flatMap(handsIn);
}

async function assertRefused(...attempts) {
  const before = sightings;
  for (const [seat, action] of attempts) seats[seat].send(action);
  await sleep(SILENCE_MS);
  assert.equal(sightings, before, `One of these was accepted: ${JSON.stringify(attempts)}`);
}

async function move() {
  const { seat, legal } = prompt;
  const expected = sightings + SEATS.length;
  prompt = null;
  seats[seat].send(legal[0]);
  while (prompt === null || sightings < expected) await sleep(2);
  assert.equal(sightings, expected);
}

while (prompt === null) await sleep(2);
await move();
const known = seats.map((seat) => handsIn(seat.knows()));
assert.deepEqual(
  known.map((hands) => hands.length),
  [1, 1, 1, 1],
  "A seat knows one hand.",
);
const hands = known.flat();
assert.equal(new Set(hands.flat()).size, 52);

const left = () => (prompt.seat + 1) % 4;
await assertRefused(
  [left(), { type: "bid", bid: 3 }],
  [prompt.seat, { type: "bid", bid: 99 }],
  [prompt.seat, { type: "bid", bid: BLIND_NIL }],
  [prompt.seat, { type: "play", card: hands[prompt.seat][0] }],
  [prompt.seat, null],
);
while (prompt.legal[0].type === "bid") await move();
for (const _ of SEATS) {
  const allowed = prompt.legal.map(({ card }) => card);
  const barred = hands.flat().filter((card) => !allowed.includes(card));
  await assertRefused(
    [left(), { type: "play", card: hands[left()].at(-1) }],
    ...barred.map((card) => [prompt.seat, { type: "play", card }]),
  );
  await move();
}
process.exit(0);
