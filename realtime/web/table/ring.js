// The seats around the felt, clockwise from the viewer's own at the bottom.

import { addBot } from "../net/tables.js";
import { classes, html } from "../ui/html.js";
import { attempt } from "../ui/toasts.js";
import { isKeyedBot, isServersBot, seatLabel, withoutBotMark } from "../ui/words.js";
import { Clock } from "./clock.js";

// Grid areas in felt.css, by number of seats.
const SPOTS = {
  2: "b t",
  3: "b l r",
  4: "b l t r",
  5: "b ll tl tr rl",
  6: "b ll lu t ru rl",
  7: "b ll lu tl tr ru rl",
  8: "b bl ll lu t ru rl br",
  9: "b bl ll lu tl tr ru rl br",
};

export function spotOf({ seats, view }, seat) {
  const indexOf = (wanted) => seats.findIndex((place) => place.seat === wanted);
  const turned = indexOf(seat) - Math.max(0, indexOf(view.mySeat)) + seats.length;
  return SPOTS[seats.length].split(" ")[turned % seats.length];
}

/** A player's name, with a line under it. `marker` is a small disc such as the dealer's. */
export function Plate({ table, seat, marker, dim, winner, children }) {
  const { toAct, away, standIns } = table.view.table;
  const due = toAct.find((entry) => entry.seat === seat);
  const { occupant } = table.seats.find((place) => place.seat === seat);
  const name = isKeyedBot(occupant) ? withoutBotMark(table.name(seat)) : table.name(seat);
  const absence = standIns.includes(seat) && !table.chips ? "away, bot plays" : "away";
  const note = away.includes(seat) ? absence : "";
  return html`<div class=${classes("plate", due && "due", dim && "dim", winner && "winner")}>
    <p class="clip" title=${table.name(seat)}><b>${name}</b></p>
    <div class="plate-line">${children}</div>
    ${isKeyedBot(occupant) ? html`<p class="away">${note ? "bot, away" : "bot"}</p>` : note && html`<p class="away">${note}</p>`}
    ${marker && html`<span class="marker" role="img" aria-label=${marker} title=${marker}>${marker[0]}</span>`}
    ${due?.deadline && !isServersBot(occupant) && html`<${Clock} view=${table.view} due=${due} />`}
  </div>`;
}

function EmptySeat({ table, seat }) {
  const { view, chips, call } = table;
  const seated = view.mySeat !== null;
  const maySit = !view.table.spectatorOnly && !view.table.settings.hostedOnly && !(chips && seated);
  const sit = () => (chips ? table.buyIn(seat) : call(seated ? "change-seat" : "sit", { seat }));
  return html`<div class="plate vacant">
    <p>${seatLabel(seat)}</p>
    ${maySit && html`<button class="small" onClick=${attempt(sit)}>${seated ? "Move here" : "Sit here"}</button>`}
    ${view.table.mayAddBots && html`<button class="small" onClick=${attempt(() => addBot(table.id, table.info, seat))}>Add bot</button>`}
  </div>`;
}

/** `draw(seat)` fills each taken seat; the children go in the middle. `wide` gives them a row. */
export function Ring({ table, draw, wide, children }) {
  return html`<div class=${classes("ring", (wide || table.seats.length > 4) && "wide")}>
    ${table.seats.map(
      ({ seat, occupant }) =>
        html`<div
          key=${seat}
          class="seat at-${spotOf(table, seat)}"
          role="group"
          aria-label=${seatLabel(seat)}
        >
          ${occupant ? draw(seat) : html`<${table.controlled?.EmptySeat ?? EmptySeat} table=${table} seat=${seat} />`}
        </div>`,
    )}
    <div class="middle">${children}</div>
  </div>`;
}
