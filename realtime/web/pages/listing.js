import { post, session } from "../net/api.js";
import { MOST_ROWS, useOpenTables } from "../net/open-tables.js";
import { freeSeats, seatList } from "../net/tables.js";
import { go, href } from "../state/route.js";
import { Choice, Field } from "../ui/form.js";
import { html, useState } from "../ui/html.js";
import { lazy, Pending } from "../ui/screen.js";
import { attempt } from "../ui/toasts.js";
import { label } from "../ui/words.js";
import { TableRow } from "./table-row.js";

const BuyIn = lazy(() => import("../table/buy-in.js"), "BuyIn");

// A listed row names its occupants in full, and an event by id alone.
const holdsMe = (row) =>
  seatList(row.seats).some(
    ({ occupant }) => (occupant?.playerId ?? occupant) === session.get()?.playerId,
  );

export function Listing({ games }) {
  const [gameType, setGameType] = useState("all");
  const [search, setSearch] = useState("");
  const [hasSeats, setHasSeats] = useState(false);
  const [buying, setBuying] = useState();
  const { rows, ...asking } = useOpenTables({ gameType, search: search.trim(), hasSeats });
  const filtered = gameType !== "all" || search || hasSeats;

  async function join(row) {
    if (games.find(({ name }) => name === row.gameType).chips) return setBuying(row);
    await post(`/tables/${row.tableId}/sit`, { seat: freeSeats(row.seats)[0] });
    go(`/table/${row.tableId}`);
  }
  function actions(row) {
    const address = href(`/table/${row.tableId}`);
    if (holdsMe(row)) return html`<a class="button small" href=${address}>Return</a>`;
    return html`${row.spectating && html`<a class="button small quiet" href=${address}>Watch</a>`}
    ${row.canJoin && html`<button class="small" onClick=${attempt(() => join(row))}>Join</button>`}`;
  }

  return html`<section class="panel stack" aria-label="Open tables">
    <h2>Open tables</h2>
    <div class="row filters">
      <${Choice}
        label="Game"
        value=${gameType}
        onChange=${setGameType}
        options=${["all", ...games.map(({ name }) => name)].map((name) => [name, label(name)])}
      />
      <input
        type="search"
        class="grow"
        aria-label="Search tables"
        placeholder="Search by name"
        maxlength="50"
        onInput=${(event) => setSearch(event.target.value)}
      />
      <${Field}
        type="checkbox"
        label="Free seats"
        onChange=${(event) => setHasSeats(event.target.checked)}
      />
    </div>
    ${!rows && html`<${Pending} ...${asking} />`}
    ${rows?.length === 0 && html`<p class="empty">${filtered ? "No open table matches." : "No table is open. Create one, and it shows here for everybody."}</p>`}
    ${
      rows?.length > 0 &&
      html`<ul class="list">
        ${rows.map((row) => html`<${TableRow} key=${row.tableId} row=${row}>${actions(row)}<//>`)}
      </ul>`
    }
    ${rows?.length === MOST_ROWS && html`<p class="hint">These are the newest ${MOST_ROWS}. Search to find others.</p>`}
    ${
      buying &&
      html`<${BuyIn}
        tableId=${buying.tableId}
        settings=${buying.settings}
        onClose=${() => setBuying(null)}
        onDone=${() => go(`/table/${buying.tableId}`)}
      />`
    }
  </section>`;
}
