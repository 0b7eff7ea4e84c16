import { Amount, isWithin } from "../../ui/form.js";
import { html, useState } from "../../ui/html.js";
import { number } from "../../ui/words.js";

const POT_SHARES = [
  ["½ pot", 0.5],
  ["¾ pot", 0.75],
  ["Pot", 1],
];

function presets({ bet, pot, toCall }, { min, max }) {
  const sized = POT_SHARES.map(([text, share]) => [text, bet + Math.round(share * (pot + toCall))]);
  return [["Min", min], ...sized, ["All in", max]].map(([text, amount]) => [
    text,
    Math.min(max, Math.max(min, amount)),
  ]);
}

export function Betting({ table: { view, prompt, act } }) {
  const entry = (type) => prompt.legal.find((action) => action.type === type);
  const raise = entry("raise");
  const [typed, setTyped] = useState(raise?.min);
  const valid = raise && isWithin(typed, raise.min, raise.max);
  const verb = +typed === raise?.max ? "All in" : view.bet ? "Raise to" : "Bet";
  function submit(event) {
    event.preventDefault();
    if (valid) act({ type: "raise", amount: +typed });
  }
  // The three moves come first, for the keyboard, and are drawn last, for the thumb.
  return html`<form class="betting" novalidate onSubmit=${submit}>
    <div class="moves">
      <button type="button" onClick=${() => act(entry("fold"))}>Fold</button>
      <button type="button" class="go" onClick=${() => act(entry("check") ?? entry("call"))}>
        ${entry("check") ? "Check" : `Call ${number(view.toCall)}`}
      </button>
      ${raise && html`<button disabled=${!valid}>${verb} ${valid && number(+typed)}</button>`}
    </div>
    ${
      raise?.max > raise?.min &&
      html`<div class="sizing">
        <div class="presets">
          ${presets(view, raise).map(([text, amount]) => html`<button type="button" class="small" onClick=${() => setTyped(amount)}>${text}</button>`)}
        </div>
        <${Amount}
          label="Bet size"
          min=${raise.min}
          max=${raise.max}
          value=${typed}
          onChange=${setTyped}
        />
      </div>`
    }
  </form>`;
}
