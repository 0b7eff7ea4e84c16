// Before play starts: filling the seats, and the word to begin.

import { addBot } from "../net/tables.js";
import { html } from "../ui/html.js";
import { attempt } from "../ui/toasts.js";
import { count, seatLabel } from "../ui/words.js";
import { Dock, Status } from "./dock.js";
import { HostButton } from "./host-buttons.js";
import { Plate, Ring } from "./ring.js";

const freeSeatsOf = (table) => table.seats.filter(({ occupant }) => !occupant);

/** What can be done to get the game going. */
export function GetGoing({ table }) {
  const { isHost, mySeat, table: details } = table.view;
  const free = freeSeatsOf(table);
  const taken = table.seats.length - free.length;
  // A host who has yet to buy in keeps a seat.
  const forBots = free.slice(mySeat === null && !details.settings.hostedOnly ? 1 : 0);
  const fill = () => Promise.all(forBots.map(({ seat }) => addBot(table.id, table.info, seat)));
  const mayArrange = isHost && taken > 1 && (details.awaitsStart || !table.chips);
  const mayStart = details.mayStart && (!table.chips || taken > 1);
  return html`<div class="row">
    ${isHost && free.length > 0 && html`<${HostButton} table=${table} opens="share" class=${mayStart ? undefined : "go"} />`}
    ${details.mayAddBots && forBots.length > 0 && html`<button onClick=${attempt(fill)}>Fill with bots</button>`}
    ${mayArrange && html`<${HostButton} table=${table} opens="seating" />`}
    ${
      mayStart &&
      html`<button class="go" onClick=${attempt(() => table.call("start"))}>
        ${free.length ? `Start with ${count(taken, "player")}` : "Start the game"}
      </button>`
    }
  </div>`;
}

export const whoStarts = ({ table }) =>
  table.mayStart ? "Start when everybody is ready." : "The host starts the game.";

function advice(table) {
  const { view } = table;
  const { spectatorOnly, hostAway, mayAddBots, mayStart, awaitsStart } = view.table;
  const hasRoom = freeSeatsOf(table).length > 0;
  if (hasRoom && view.mySeat === null && !spectatorOnly) return "Pick a free seat to play.";
  if (hostAway && mayStart) return "The host is away, so you may start.";
  if (hostAway && mayAddBots) return "The host is away, so you may add bots.";
  if (hostAway && !hasRoom) return "The host is away. After a minute any player may start.";
  if (hostAway)
    return "The host is away. After a minute the players may add bots, unless a link or an invite is out.";
  if (!awaitsStart) return "The game starts when the last seat is taken.";
  return view.isHost && !mayStart ? "Fill the seats, and then start." : whoStarts(view);
}

export function WaitingRoom({ table }) {
  const { view } = table;
  const missing = freeSeatsOf(table).length;
  const draw = (seat) =>
    html`<${Plate} table=${table} seat=${seat}
      >${seatLabel(seat)}${seat === view.hostSeat && " · host"}<//
    >`;
  return html`<${Ring} table=${table} wide draw=${draw}>
      <h2>${missing ? `Waiting for ${count(missing, "player")}` : "Everybody is here"}</h2>
      <p class="aside">${table.game.lineUp?.(table)}</p>
    <//>
    <${Dock} table=${table}>
      <${Status}>${advice(table)}<//>
      <${GetGoing} table=${table} />
    <//>`;
}
