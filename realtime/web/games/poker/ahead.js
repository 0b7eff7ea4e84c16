// Moves chosen before one's turn.

import { html, useLayoutEffect, useState } from "../../ui/html.js";
import { number } from "../../ui/words.js";

/**
 * A hook: the `plan` that stands, which is carried out when the turn comes. Any plan ends with
 * its street, and a call ends as soon as its price changes.
 */
export function usePlan({ view, prompt, act }) {
  const [made, setMade] = useState();
  const street = `${view.handNumber} ${view.phase}`;
  const stands = made?.street === street && (made.plan === "fold" || made.bet === view.bet);
  const plan = stands ? made.plan : null;
  useLayoutEffect(() => {
    if (!prompt || !plan) return;
    const entry = (type) => prompt.legal.find((action) => action.type === type);
    setMade(null);
    act(entry("check") ?? entry(plan));
  }, [prompt?.turn, plan]);
  return { plan, choose: (plan) => setMade(plan && { plan, street, bet: view.bet }) };
}

export function Ahead({ view, plan, choose }) {
  const place = view.places[view.mySeat];
  const isBetting = view.pot > 0 && !view.sweeping && !view.runningOut && !view.prompt;
  if (!isBetting || !place?.dealtIn || place.folded || !place.stack) return null;
  const owed = Math.min(view.bet - place.bet, place.stack);
  const box = (value, text) =>
    html`<label>
      <input
        type="checkbox"
        checked=${plan === value}
        onChange=${({ target }) => choose(target.checked ? value : null)}
      />
      ${text}
    </label>`;
  return html`<div class="ahead" role="group" aria-label="Choose in advance">
    ${box("fold", owed > 0 ? "Fold" : "Check/fold")}
    ${box("call", owed > 0 ? `Call ${number(owed)}` : "Check")}
  </div>`;
}
