// The window's four edges: whose side each is, and how many things lie out of view beyond it.

import { html } from "../ui/html.js";
import { count } from "../ui/words.js";
import { allSeats, seatName, seatOf, viewYaw } from "./seats.js";

// In the order in which a side comes round as the table turns clockwise.
const EDGES = [
  ["bottom", "↓", "below"],
  ["left", "←", "to the left"],
  ["top", "↑", "above"],
  ["right", "→", "to the right"],
];

export function Edges({ table }) {
  const { camera } = table;
  const { yaw } = camera.view.use();
  const state = table.state.get();
  const others = allSeats(state).filter((seat) => seat !== seatOf(state, table.me));
  const beyond = camera.window ? table.scene().things.map(camera.edgeBefore) : [];
  return EDGES.map(([edge, arrow, where], quarter) => {
    const seat = others.find((one) => (yaw - viewYaw(one) + 360) % 360 === 90 * quarter);
    const hidden = beyond.filter((one) => one === edge).length;
    return html`<div key=${edge} class="edge ${edge}">
      ${seat !== undefined && html`<span class="plate clip">${seatName(state, seat)}</span>`}
      ${
        hidden > 0 &&
        html`<button
          key=${hidden}
          class="beyond"
          aria-label="${count(hidden, "thing")} out of view ${where}"
          title="Bring into view"
          onClick=${() => camera.showEverything(table.scene())}
        >
          ${`${arrow} ${hidden}`}
        </button>`
      }
    </div>`;
  });
}
