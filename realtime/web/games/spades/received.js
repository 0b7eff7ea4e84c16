// No event names the two cards that come in a blind nil's swap, so the hand before it is noted.

import { savedStore } from "../../state/store.js";
import { same } from "../../table/dock.js";
import { useEffect } from "../../ui/html.js";

const beforeSwap = savedStore("tableside.swap", null, "sessionStorage");

/** A hook: the cards that the partner has passed, until the first trick is over. */
export function useReceived({ gameId, handNumber, mySeat, phase, myHand, isFirstTrick }) {
  const deal = [gameId, handNumber, mySeat].join();
  const noted = beforeSwap.get()?.deal === deal && beforeSwap.get().cards;
  useEffect(() => {
    if (!noted && myHand && phase !== "playing") beforeSwap.set({ deal, cards: myHand });
  });
  if (!noted || !myHand || !isFirstTrick) return [];
  return myHand.filter((card) => !noted.some((held) => same(held, card)));
}
