// The body of POST /v1/lobbies for a table of standard cards.

import { turned } from "./geometry.js";
import { viewYaw } from "./seats.js";

const RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"];
const STANDARD = [..."SHDC"].flatMap((suit) =>
  RANKS.map((rank) => ({ code: rank + suit, face: `gen:std52/${rank}${suit}` })),
);

const pile = (slot, name, cards = []) => ({ slot, name, back: "gen:std52/back", cards });
const packOf = (id, scope, decks, pieces) => ({ tbpp: 1, id, name: id, scope, decks, pieces });

/** Where a spot in front of seat 0 lies for another seat. */
function before(seat, x, z) {
  const spot = turned({ x, z }, -viewYaw(seat));
  return [spot.x, spot.z].map((value) => Math.round(value * 10) / 10);
}

/** Shuffled standard cards, a score counter each, and two dice. It is compact, to suit a phone. */
export function readyTable(seats, shared) {
  const packs = [];
  const placements = [];
  const place = (pack, seat, kind, more) => placements.push({ kind, pack, seat, ...more });
  function placePiles(pack, seat, decks, positionOf) {
    decks.forEach(({ slot, cards }, index) => {
      const full = cards.length > 0;
      place(pack, seat, "deck", {
        slot,
        position: positionOf(index),
        shuffle: full,
        faceUp: !full,
      });
    });
  }
  const own = seats > 1 && !shared;
  const edge = seats > 2 && own ? 5.4 : 4.6;
  for (let seat = 0; seat < seats; seat++) {
    const id = `player-${seat + 1}`;
    const decks = own ? [pile("deck", "Deck", STANDARD), pile("discard", "Discards")] : [];
    const score = { kind: "counter", name: "Score", maxValue: 999, position: [0, 0] };
    packs.push(packOf(id, "player", decks, [score]));
    placePiles(id, seat, decks, (index) => before(seat, 3 - 2 * index, edge));
    place(id, seat, "piece", { piece: 0, value: 0, position: before(seat, -3, edge) });
  }
  const middle = own ? [] : [pile("stock", "Stock", STANDARD), pile("discards", "Discards")];
  // Clear of where each seat plays its cards.
  const die = (along) => ({
    kind: "die",
    name: "d6",
    position: seats > 2 ? [0.65 * along - (own ? 5.4 : 4.2), -edge] : [3, 0.9 * along],
  });
  packs.push(packOf("middle", "table", middle, [die(-1), die(1)]));
  placePiles("middle", 0, middle, (index) => [2 * index - 1, 0]);
  return { version: 1, layout: `open-${seats}p`, packs, placements };
}
