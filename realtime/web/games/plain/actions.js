// A control for each entry of `legal`.

import { ChooseCards, Hand, same } from "../../table/dock.js";
import { Amount, isWithin } from "../../ui/form.js";
import { html, useState } from "../../ui/html.js";
import { count, label } from "../../ui/words.js";
import { inWords } from "./value.js";

function describe({ type = "", ...fields }) {
  const values = Object.values(fields);
  return `${label(type)} ${inWords(values.length === 1 ? values[0] : fields)}`.trim();
}

function ChooseAmount({ entry: { min, max, ...action }, act }) {
  const [typed, setTyped] = useState(min);
  return html`<div class="row">
    <${Amount}
      label="${describe(action)} amount"
      min=${min}
      max=${max}
      value=${typed}
      onChange=${setTyped}
    />
    <button
      disabled=${!isWithin(typed, min, max)}
      onClick=${() => act({ ...action, amount: +typed })}
    >
      ${describe(action)} ${typed}
    </button>
  </div>`;
}

export function Actions({ legal, hand = [], act }) {
  const choices = legal.filter((entry) => "choose" in entry);
  const amounts = legal.filter((entry) => "min" in entry);
  const fixed = legal.filter((entry) => !choices.includes(entry) && !amounts.includes(entry));
  // A card in the hand stands for an action when only one action names it.
  const naming = (card) => fixed.filter((entry) => same(entry.card, card));
  const pickable = hand.filter((card) => naming(card).length === 1);
  const buttons = fixed.filter((entry) => !pickable.some((card) => same(entry.card, card)));
  const handIsOffered = choices.some(({ from }) => same(from, hand)) && !pickable.length;
  const chooser = (entry) => {
    const { choose, from, ...action } = entry;
    return html`<${ChooseCards}
      entry=${entry}
      text="${describe(action)} ${count(choose, "card")}"
      act=${act}
    />`;
  };
  return html`${
    buttons.length > 0 &&
    html`<div class="row">
      ${buttons.map((entry) => html`<button onClick=${() => act(entry)}>${describe(entry)}</button>`)}
    </div>`
  }
  ${amounts.map((entry) => html`<${ChooseAmount} entry=${entry} act=${act} />`)}
  ${choices.map(chooser)}
  ${
    hand.length > 0 &&
    !handIsOffered &&
    html`<${Hand}
      cards=${hand}
      legal=${pickable.length ? pickable : null}
      onPick=${(card) => act(naming(card)[0])}
    />`
  }`;
}
