import { Card, cardName } from "../../ui/card.js";
import { html } from "../../ui/html.js";
import { attempt } from "../../ui/toasts.js";

/** After a hand, and until the next deal, a player may turn over one card or both. */
export function ShowCards({ table: { view, latest, call } }) {
  const place = view.places[view.mySeat];
  if (!view.result || latest.handNumber !== view.handNumber || !place?.cards) return null;
  if (view.result.shown.some(({ seat }) => seat === place.seat)) return null;
  const hidden = place.cards.filter((card) => !place.showing.includes(card));
  const show = (cards) => attempt(() => call("show", { cards }));
  return html`<div class="showing" role="group" aria-label="Show your cards">
    ${place.cards.map(
      (card) =>
        html`<button
          aria-label="Show the ${cardName(card)}"
          disabled=${!hidden.includes(card)}
          onClick=${show([card])}
        >
          ${hidden.includes(card) ? "Show" : "Shown"} <${Card} card=${card} />
        </button>`,
    )}
    <button disabled=${!hidden.length} onClick=${show(hidden)}>Show both</button>
  </div>`;
}
