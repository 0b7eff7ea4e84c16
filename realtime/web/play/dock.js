// Under the felt: what can be done with the selected thing, and the player's hand.

import { classes, html } from "../ui/html.js";
import { actionsFor } from "./actions.js";
import { describe } from "./shapes.js";
import { Things } from "./thing.js";

function Actions({ table }) {
  const thing = table.scene().find(table.selected.use());
  const button = ({ text, key, run, enabled }, index) =>
    html`<button
      key=${text}
      class=${classes(index === 0 && "primary")}
      disabled=${!enabled}
      aria-keyshortcuts=${key}
      onClick=${() => run()}
    >
      ${text}<kbd aria-hidden="true">${key}</kbd>
    </button>`;
  return html`<div class="actions" role="group" aria-label="Actions">
    <p class=${thing ? "subject clip" : "muted"} aria-live="polite">
      ${thing ? describe(thing) : "Drag things around, or select one for more."}
    </p>
    ${thing && html`<div class="buttons">${actionsFor(table, thing).map(button)}</div>`}
  </div>`;
}

export function Dock({ table, pointers }) {
  const { hand } = table.scene();
  return html`<div class="dock">
    <${Actions} table=${table} />
    <section class=${classes("hand", table.overHand.use() && "ready")} aria-label="Your hand">
      ${
        hand.length
          ? html`<${Things} table=${table} things=${hand} onPress=${pointers.press} />`
          : html`<p class="hint">Your hand. Drag cards here: the others do not see them.</p>`
      }
    </section>
  </div>`;
}
