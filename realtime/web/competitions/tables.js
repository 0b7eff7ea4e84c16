// A competition's tables: to watch, or in a league to sit at.

import { href } from "../state/route.js";
import { html, useState } from "../ui/html.js";
import { attempt } from "../ui/toasts.js";
import { count } from "../ui/words.js";
import { playInLeague } from "./entry.js";

const TABLES_AT_FIRST = 6;

export function Tables({ live: { competition, call } }) {
  const { tables, standings, me, status } = competition;
  const [showsAll, setShowsAll] = useState(false);
  const shown = showsAll ? tables : tables.slice(0, TABLES_AT_FIRST);
  const isFree = me && !me.out && !me.tableId && status === "running";
  function draw({ tableId, name, status, players, seats }) {
    const names = standings.filter((row) => row.tableId === tableId).map((row) => row.username);
    const waits = status === "waiting";
    const maySit = waits && isFree;
    const verb = tableId === me?.tableId ? "Return" : maySit ? "Pick a seat" : "Watch";
    const who = names.length >= players ? names.join(", ") : count(players, "player");
    return html`<li key=${tableId}>
      <div class="grow">
        <p><b>${name}</b>${waits && ` waits for ${count(seats - players, "player")}`}</p>
        <p class="hint clip">${who}</p>
      </div>
      ${
        maySit && seats - players === 1
          ? html`<button
              class="small primary"
              onClick=${attempt(() => playInLeague(call, { tableId }))}
            >
              Sit
            </button>`
          : html`<a class="button small" href=${href(`/table/${tableId}`)}>${verb}</a>`
      }
    </li>`;
  }
  return html`<section class="panel stack" aria-label="Tables">
    <h2>Tables</h2>
    <ul class="list">
      ${shown.map(draw)}
    </ul>
    ${shown.length < tables.length && html`<button onClick=${() => setShowsAll(true)}>More tables</button>`}
  </section>`;
}
