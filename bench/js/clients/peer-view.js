import { legalActions } from "../peers/spades.js";

/** A function that takes each new state of a peer's seat, and tells `listener` what changed. */
export function follower(listener, seat) {
  let [moves, promptedAt] = [0, -1];
  return (state, hand) => {
    if (state.turn === seat && promptedAt !== state.moves) {
      promptedAt = state.moves;
      listener.prompted(seat, legalActions(state, seat, hand));
    }
    if (state.moves === moves) return;
    moves = state.moves;
    if (state.phase === "game_over") listener.gameEnded();
    listener.sawMove();
  };
}
