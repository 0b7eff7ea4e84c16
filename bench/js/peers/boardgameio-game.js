// Spades for boardgame.io. Its moves read hidden state, so they run on the server alone.

import { INVALID_MOVE, PlayerView } from "boardgame.io/dist/cjs/core.js";
import { NOBODY, act, deal, newGame, shuffledDeck } from "./spades.js";

function passTurn({ G, ctx, events }) {
  const next = String(G.turn);
  if (G.turn !== NOBODY && next !== ctx.currentPlayer) events.endTurn({ next });
}

function actMove(context, action) {
  if (!act(context.G, Number(context.playerID), action)) return INVALID_MOVE;
  passTurn(context);
}

// Clients are sent the initial state unfiltered, so `setup` cannot make the first deal.
function startMove(context) {
  if (context.G.phase !== "waiting") return INVALID_MOVE;
  deal(context.G, shuffledDeck());
  passTurn(context);
}

export const Spades = {
  name: "spades",
  minPlayers: 4,
  maxPlayers: 4,
  disableUndo: true,
  setup: newGame,
  playerView: PlayerView.STRIP_SECRETS,
  events: { endTurn: false },
  moves: {
    start: { move: startMove, client: false },
    // The log would otherwise show the cards of an exchange.
    act: { move: actMove, client: false, redact: ({ G }) => G.phase === "blind_nil_exchange" },
  },
  endIf: ({ G }) => (G.phase === "game_over" ? { scores: [...G.scores] } : undefined),
};
