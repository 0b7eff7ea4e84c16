// Replays games of Tableside's engine, given on standard input, by the peers' rules.

import assert from "node:assert/strict";
import { json } from "node:stream/consumers";
import { SEATS, act, deal, legalActions, newGame } from "./peers/spades.js";

const spelled = (actions) => actions.map((action) => JSON.stringify(action)).sort();

for (const { decks, steps, scores } of await json(process.stdin)) {
  const state = newGame();
  const nextDeck = () => decks.shift();
  deal(state, nextDeck());
  for (const { seat, legal, action } of steps) {
    const ours = SEATS.map((each) => legalActions(state, each, state.players[each].hand));
    assert.deepEqual(ours.map(spelled), legal.map(spelled));
    assert.ok(act(state, seat, action, nextDeck), `Refused: ${JSON.stringify(action)}`);
  }
  assert.deepEqual([state.phase, state.scores], ["game_over", scores]);
}
