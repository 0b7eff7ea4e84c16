import { addBot } from "../net/tables.js";
import { html } from "../ui/html.js";
import { attempt } from "../ui/toasts.js";
import { count, seatLabel } from "../ui/words.js";
import { Dock, Status } from "./dock.js";
import { Plate, Ring } from "./ring.js";
import { ShareLink } from "./share.js";

/** What a host can do about empty seats. */
export function FillSeats({ table }) {
  const free = table.seats.filter(({ occupant }) => !occupant);
  // A host who has yet to buy in keeps a seat.
  const keepsOne = table.view.mySeat === null && !table.view.table.settings.hostedOnly;
  const forBots = free.slice(keepsOne ? 1 : 0);
  const fill = () => Promise.all(forBots.map(({ seat }) => addBot(table.id, table.info, seat)));
  if (!table.view.table.mayAddBots || !free.length) return null;
  return html`<div class="row">
    ${table.view.isHost && html`<${ShareLink} table=${table} kind="join" class="go" />`}
    ${forBots.length > 0 && html`<button onClick=${attempt(fill)}>Fill with bots</button>`}
  </div>`;
}

function advice({ mySeat, table: { spectatorOnly, hostAway, mayAddBots } }) {
  if (mySeat === null && !spectatorOnly) return "Pick a free seat to play.";
  if (!hostAway) return "The game starts when the last seat is taken.";
  return mayAddBots
    ? "The host is away, so you may add bots."
    : "The host is away. After a minute the players may add bots, unless a link or an invite is out.";
}

export function WaitingRoom({ table }) {
  const { view } = table;
  const missing = table.seats.filter(({ occupant }) => !occupant).length;
  const draw = (seat) =>
    html`<${Plate} table=${table} seat=${seat}
      >${seatLabel(seat)}${seat === view.hostSeat && " · host"}<//
    >`;
  return html`<${Ring} table=${table} wide draw=${draw}>
      <h2>Waiting for ${count(missing, "player")}</h2>
      ${view.gameType === "spades" && html`<p class="aside">Partners sit opposite each other.</p>`}
    <//>
    <${Dock} table=${table}>
      <${Status}>${advice(view)}<//>
      <${FillSeats} table=${table} />
    <//>`;
}
