// What the games with chips share: a seat's standing between hands, topping up and sitting out.

import { useRemote } from "../net/remote.js";
import { html, useEffect } from "../ui/html.js";
import { attempt } from "../ui/toasts.js";
import { number } from "../ui/words.js";
import { Status, Waiting } from "./dock.js";
import { departureOf } from "./standing.js";
import { GetGoing, whoStarts } from "./waiting.js";

const myPlace = ({ view, chips }) => chips && view.places?.[view.mySeat];
const topUp = (table) => table.buyIn(table.view.mySeat);

/** Why a seat has no part in the hand, in a word. */
export function absence({ leaving, sittingOut, waitingForBlind, postingBlind }) {
  if (leaving) return "leaving";
  return sittingOut ? "sitting out" : waitingForBlind && !postingBlind && "awaits blind";
}

/** The dock of somebody who is not asked to move. `least` is the stack that a deal takes. */
export function Idle({ table, least }) {
  if (table.controlled) return html`<${table.controlled.Idle} table=${table} />`;
  const { view } = table;
  const place = myPlace(table);
  const inPlay = view.pot > 0;
  // The dock says what is coming, and it is not another deal.
  if (!inPlay && (view.table.ending || departureOf(view, view.mySeat))) return null;
  if (view.table.awaitsStart) {
    const hasRoom = !place && !view.table.spectatorOnly && view.places.includes(null);
    return html`<${Status}>${hasRoom ? "Pick a seat to buy in." : whoStarts(view)}<//>
      <${GetGoing} table=${table} />`;
  }
  if (place?.sittingOut) {
    return html`<${Status}>You are sitting out.<//>
      <button class="go" onClick=${attempt(() => table.call("sit-in"))}>Deal me in</button>`;
  }
  if (place && place.stack + place.topUp < least && !(inPlay && place.dealtIn)) {
    return html`<${Status}>You need more chips to be dealt in.<//>
      <button class="go" onClick=${() => topUp(table)}>Top up</button>`;
  }
  const ready = view.places.filter(
    (other) => other && !other.sittingOut && other.stack + other.topUp >= least,
  );
  if (!inPlay && ready.length < 2) {
    return html`<${Status}
        >${!place && "Pick a seat to buy in. "}Play starts when two players have chips.<//
      >
      <${GetGoing} table=${table} />`;
  }
  if (!inPlay && view.table.paused) return null;
  if (place?.postingBlind) return html`<${Status}>You post a big blind at the next deal.<//>`;
  if (place?.waitingForBlind && !(inPlay && place.dealtIn)) {
    return html`<${Status}>You are dealt in when the big blind reaches you.<//>
      <button class="go" onClick=${attempt(() => table.call("post-blind"))}>
        ${`Post ${number(view.settings.bigBlind)} and play the next hand`}
      </button>`;
  }
  if (place && inPlay && !place.dealtIn) return html`<${Status}>You are in from the next deal.<//>`;
  if (view.result && !view.revealed) return html`<${Status}>The next deal is coming.<//>`;
  return html`<${Waiting} table=${table} />`;
}

export const Stack = ({ table }) => !table.controlled && html`<${OwnChips} table=${table} />`;

function OwnChips({ table }) {
  const place = myPlace(table);
  const { data: wallet, reload } = useRemote(table.view.table.chips === "wallet" && "/wallet");
  const brought = place ? `${place.topUp} ${table.view.pot > 0 || place.stack}` : "";
  useEffect(reload, [brought]);
  if (!place) return null;
  const full = place.stack + place.topUp >= table.view.table.settings.maxBuyIn;
  return html`<section class="panel stack" aria-label="Your chips">
    <dl class="figures">
      <div>
        <dt class="hint">At the table</dt>
        <dd>${number(place.stack)}</dd>
      </div>
      ${
        table.view.table.timeBank !== null &&
        html`<div>
          <dt class="hint">Time bank</dt>
          <dd>${`${table.view.table.timeBank} s`}</dd>
        </div>`
      }
      ${
        wallet &&
        html`<div>
          <dt class="hint">In your wallet</dt>
          <dd>${number(wallet.balance)}</dd>
        </div>`
      }
    </dl>
    ${place.topUp > 0 && html`<p class="hint">${number(place.topUp)} more will be added when this pot is won.</p>`}
    <div class="row">
      <button class="small" disabled=${full} onClick=${() => topUp(table)}>Top up</button>
      <button
        class="small"
        onClick=${attempt(() => table.call(place.sittingOut ? "sit-in" : "sit-out"))}
      >
        ${place.sittingOut ? "Sit back in" : "Sit out"}
      </button>
    </div>
  </section>`;
}
