// Bodies for POST /v1/lobbies: a ready table, or one made from somebody's packs.

import { list } from "./json.js";

const DAY_SECONDS = 86_400;
const RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"];
const STANDARD = [..."SHDC"].flatMap((suit) =>
  RANKS.map((rank) => ({ code: rank + suit, face: `gen:std52/${rank}${suit}` })),
);
const READY_LAYOUTS = { 1: "solo-1p", 2: "duel-2p", 4: "party-4p" };

const pile = (slot, cards = []) => ({ slot, name: slot, back: "gen:std52/back", cards });
const packOf = (id, scope, decks, pieces) => ({ tbpp: 1, id, name: id, scope, decks, pieces });
const request = (layout, packs, placements) => ({
  version: 1,
  layout,
  packs,
  placements,
  ttlSeconds: DAY_SECONDS,
});

/** Where a spot in front of seat 0 lies for another seat. */
const before = (seat, x, z) =>
  [
    [x, z],
    [-x, -z],
    [z, -x],
    [-z, x],
  ][seat];

/** Shuffled standard cards, a score counter each, and two dice. It is compact, to suit a phone. */
export function readyTable(seats, shared) {
  const packs = [];
  const placements = [];
  const place = (pack, seat, kind, more) => placements.push({ kind, pack, seat, ...more });
  const alone = seats === 1;
  const edge = seats === 4 ? 5.4 : 4.4;
  for (let seat = 0; seat < seats; seat++) {
    const id = `player-${seat + 1}`;
    const own = alone || !shared;
    const decks = own ? [pile("deck", STANDARD), pile("discard")] : [pile("deck")];
    const score = { kind: "counter", name: "Score", maxValue: 999, position: [0, 0] };
    packs.push(packOf(id, "player", decks, [score]));
    decks.forEach(({ slot, cards }, index) => {
      const position = alone ? [2 * index - 1, 0] : before(seat, 3 - 2 * index, edge);
      place(id, seat, "deck", { slot, position, shuffle: cards.length > 0 });
    });
    place(id, seat, "piece", { piece: 0, value: 0, position: before(seat, -3, edge) });
  }
  const middle = shared && !alone ? [pile("stock", STANDARD), pile("discards")] : [];
  // Clear of where each seat plays its cards.
  const die = (along) => ({
    kind: "die",
    name: "d6",
    position: seats === 4 ? [2.8 + 0.75 * along, -2.9] : [3, 0.9 * along],
  });
  packs.push(packOf("middle", "table", middle, [die(-1), die(1)]));
  middle.forEach(({ slot, cards }, index) => {
    const full = cards.length > 0;
    place("middle", 0, "deck", {
      slot,
      position: [2 * index - 1, 0],
      shuffle: full,
      faceUp: !full,
    });
  });
  for (const piece of [0, 1]) place("middle", 0, "piece", { piece });
  return request(READY_LAYOUTS[seats], packs, placements);
}

export const takesSeat = (pack) => pack?.scope === "player";

/** The smallest layout that seats the packs, and of those the one that suits their decks best. */
function chooseLayout(players, layouts) {
  const slots = players.flatMap((pack) => list(pack.decks).map((deck) => deck?.slot));
  const lacking = (layout) =>
    layout.deck_slots.filter(({ slot, required }) => required && !slots.includes(slot)).length;
  const ranked = layouts.toSorted((a, b) => a.seats - b.seats || lacking(a) - lacking(b));
  const most = ranked.at(-1).seats;
  if (players.length > most) throw new Error(`A table has ${most} seats at most. Remove a pack.`);
  return ranked.find((layout) => layout.seats >= players.length);
}

/** A layout needs a pack for every seat, so those left over get one with no cards. */
function emptySeats(layout, taken) {
  const piles = layout.deck_slots.filter(({ required }) => required).map(({ slot }) => pile(slot));
  return Array.from({ length: layout.seats - taken }, (_, index) =>
    packOf(`empty-seat-${taken + index + 1}`, "player", piles, []),
  );
}

/** Finds a place for all that the layout leaves out. Faults in a pack are for the server to name. */
export function tableOfPacks(packs, layouts) {
  const players = packs.filter(takesSeat);
  const layout = chooseLayout(players, layouts);
  const dealt = layout.deck_slots.map(({ slot }) => slot);
  const placements = [];
  let sharedPiles = 0;
  let sharedBoards = 0;
  for (const pack of packs) {
    const own = takesSeat(pack);
    const seat = own ? players.indexOf(pack) : 0;
    const place = (kind, more) => placements.push({ kind, pack: pack.id, ...more });
    list(pack?.pieces).forEach((_, piece) => place("piece", { piece, seat }));
    list(pack?.decks)
      .filter((deck) => !(own && dealt.includes(deck?.slot)))
      .forEach((deck, index) => {
        const nth = own ? index : sharedPiles++;
        const [x, row] = [-8.5 - 2.5 * (nth % 8), 2.5 * Math.floor(nth / 8)];
        const position = own ? before(seat, 6 - 2.5 * (nth % 8), 8 + row) : [x, row];
        place("deck", { slot: deck?.slot, seat, position });
      });
    list(pack?.overlays).forEach((_, overlay) => {
      const across = [0, -20, 20][(own ? overlay : sharedBoards++) % 3];
      place("overlay", { overlay, position: own ? before(seat, across / 2, 11) : [across, 0] });
    });
  }
  return request(layout.id, [...packs, ...emptySeats(layout, players.length)], placements);
}
