// The lists of tables and of tabletop lobbies.

import { ConfirmButton } from "../ui/confirm.js";
import { Dialog } from "../ui/dialog.js";
import { useTask } from "../ui/form.js";
import { html, useState } from "../ui/html.js";
import { tableTitle } from "../ui/words.js";
import { bytes, duration, whole } from "./format.js";
import { usePage } from "./paging.js";

export function Tables({ call }) {
  const [search, setSearch] = useState("");
  const [ending, setEnding] = useState(null);
  const [page, pager] = usePage(call, "tables", { search }, [ending]);
  if (!page) return null;
  return html`<section class="panel stack" aria-label="Table list">
    <div class="row">
      <h2 class="grow">Tables</h2>
      <input
        type="search"
        maxlength="100"
        aria-label="Find a table"
        placeholder="Table, player or id"
        onInput=${(event) => setSearch(event.target.value)}
      />
    </div>
    ${page.setAside.length > 0 &&
    html`<p class="error">These are set aside, with their data kept. The server's log says why.</p>
      ${page.setAside.map(
        (tableId) =>
          html`<div class="row" key=${tableId} role="group" aria-label="Set aside: ${tableId}">
            <code class="grow clip">${tableId}</code>
            <button class="small danger" onClick=${() => setEnding({ tableId, name: tableId })}>
              End table
            </button>
          </div>`,
      )}`}
    ${page.total
      ? html`<table class="tables">
          <thead>
            <tr>
              <th>Table</th>
              <th class="game">Game</th>
              <th class="wide">Seated</th>
              <th class="wide count">Sockets</th>
              <th class="wide count">Hands</th>
              <th class="wide count">Idle</th>
              <th class="action"><span class="unseen">Action</span></th>
            </tr>
          </thead>
          <tbody>
            ${page.tables.map(
              (table) => html`<${Row} key=${table.tableId} table=${table} onEnd=${setEnding} />`,
            )}
          </tbody>
        </table>`
      : html`<p class="muted">${search ? "No table matches." : "There are no tables."}</p>`}
    ${pager}
    ${ending && html`<${EndTable} call=${call} table=${ending} onClose=${() => setEnding(null)} />`}
  </section>`;
}

function Row({ table, onEnd }) {
  const seated = table.seats.filter(Boolean);
  return html`<tr>
    <td>
      <div class="clip"><bdi>${tableTitle(table)}</bdi></div>
      <div class="clip hint"><code>${table.tableId}</code></div>
    </td>
    <td>
      <div class="clip">${table.gameType}</div>
      <div class="clip hint">${table.status}<span class="wide">, ${table.visibility}</span></div>
    </td>
    <td class="wide">
      <div>${seated.length} of ${table.seats.length}</div>
      <div class="clip hint">
        ${seated.map(({ username }, index) => html`${index ? ", " : ""}<bdi>${username}</bdi>`)}
      </div>
    </td>
    <td class="wide count">${table.sockets}</td>
    <td class="wide count">${whole(table.hands)}</td>
    <td class="wide count">${duration((Date.now() - Date.parse(table.activeAt)) / 1000)}</td>
    <td class="action">
      <button class="small danger" onClick=${() => onEnd(table)}>End table</button>
    </td>
  </tr>`;
}

function EndTable({ call, table, onClose }) {
  const { run, error } = useTask(() =>
    call(`tables/${table.tableId}/terminate`, "POST").then(onClose),
  );
  const why = error && (error.refused ? error.message : "The server did not answer.");
  return html`<${Dialog} title="End this table?" onClose=${onClose}>
    <p><strong><bdi>${tableTitle(table)}</bdi></strong> ends for everybody, and cannot be reopened.</p>
    <p class="muted">Any chips go back, with those put into an unfinished hand.</p>
    ${why && html`<p class="error" role="alert">${why}</p>`}
    <button class="danger" onClick=${run}>End table</button>
  <//>`;
}

export function Lobbies({ call }) {
  const [ended, setEnded] = useState();
  const [page, pager] = usePage(call, "lobbies", {}, [ended]);
  if (!page) return null;
  return html`<section class="panel stack" aria-label="Tabletop lobbies">
    <h2>Tabletop lobbies</h2>
    ${page.total
      ? html`<table class="tables">
          <thead>
            <tr>
              <th>Lobby</th>
              <th class="count">Sockets</th>
              <th class="wide count">Size</th>
              <th class="action"><span class="unseen">Action</span></th>
            </tr>
          </thead>
          <tbody>
            ${page.lobbies.map(
              (lobby) =>
                html`<tr key=${lobby.lobby}>
                  <td class="clip"><a href=${lobby.url}>${lobby.lobby}</a></td>
                  <td class="count">${lobby.sockets}</td>
                  <td class="wide count">${bytes(lobby.stateBytes)}</td>
                  <td class="action">
                    <${ConfirmButton}
                      class="small danger"
                      text="End tabletop"
                      warning=${`${lobby.lobby} ends for everybody, and cannot be reopened.`}
                      onConfirm=${() => call(`lobbies/${lobby.lobby}/terminate`, "POST").then(setEnded)}
                    />
                  </td>
                </tr>`,
            )}
          </tbody>
        </table>`
      : html`<p class="muted">None is in use.</p>`}
    ${pager}
  </section>`;
}
