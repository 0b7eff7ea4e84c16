// Who won what at a table with chips, and the payments that settle it.

import { download } from "../net/download.js";
import { useRemote } from "../net/remote.js";
import { useLedgers } from "../state/ledgers.js";
import { href } from "../state/route.js";
import { PastHandFiles } from "../table/hand-files.js";
import { html, useEffect, useRef } from "../ui/html.js";
import { Notice, Pending, Sheet } from "../ui/screen.js";
import { attempt } from "../ui/toasts.js";
import { number, signed } from "../ui/words.js";
import { lineClasses, Plot } from "./plot.js";

function Rows({ rows }) {
  const classOf = lineClasses(rows);
  const hasStacks = rows.some(({ stack }) => stack > 0);
  return html`<table class="ledger" aria-label="Ledger">
    <thead>
      <tr>
        <th>Player</th>
        ${hasStacks && html`<th>Stack</th>`}
        <th>Net</th>
      </tr>
    </thead>
    <tbody>
      ${rows.map(
        ({ playerId, username, boughtIn, cashedOut, stack, net }) =>
          html`<tr key=${playerId}>
            <th scope="row">
              <p class="clip" title=${username}>
                <i class="swatch ${classOf(playerId)}" />${username}
              </p>
              <p class="hint">${`in\u00a0${number(boughtIn)} · out\u00a0${number(cashedOut)}`}</p>
            </th>
            ${hasStacks && html`<td>${number(stack)}</td>`}
            <td><${Net} net=${net} /></td>
          </tr>`,
      )}
    </tbody>
  </table>`;
}

const Net = ({ net }) => html`<b class=${net < 0 ? "down" : net > 0 && "up"}>${signed(net)}</b>`;

function Payments({ payments }) {
  const hasHouse = payments.some(({ from, to }) => [from.playerId, to.playerId].includes("house"));
  return html`<h3>To settle up</h3>
    <ul class="payments" aria-label="Payments">
      ${payments.map(
        ({ from, to, amount }) =>
          html`<li>
            <span class="grow"><bdi>${from.username}</bdi> pays <bdi>${to.username}</bdi></span>
            <b>${number(amount)}</b>
          </li>`,
      )}
    </ul>
    ${hasHouse && html`<p class="hint">The house stands for the bots and the rake.</p>`}`;
}

function Ledger({ tableId, ledger, me }) {
  const { rows, rake, payments, timeline } = ledger;
  if (!rows.length) return html`<p class="empty">Nobody has bought in.</p>`;
  return html`<${Rows} rows=${rows} />
    ${rake > 0 && html`<p class="hint">${`The rake has taken ${number(rake)}.`}</p>`}
    ${timeline.length > 0 && html`<${Plot} rows=${rows} timeline=${timeline} me=${me} />`}
    ${payments.length > 0 && html`<${Payments} payments=${payments} />`}
    <button onClick=${attempt(() => download(`/tables/${tableId}/ledger.csv`, "ledger.csv"))}>
      Download CSV
    </button>`;
}

/** It follows the table as it is shown, so that it gives away no result that is still to come. */
export function LiveLedger({ table: { id, view, seats, me } }) {
  const { data, ...asking } = useRemote(`/tables/${id}/ledger`);
  const holdings = seats.map(({ seat, occupant }) => {
    const place = view.places?.[seat];
    return [occupant?.playerId, place?.topUp, view.pot > 0 || place?.stack];
  });
  const moment = JSON.stringify([view.table.hands, holdings]);
  const first = useRef(moment);
  useEffect(() => {
    if (moment !== first.current) asking.reload();
    first.current = null;
  }, [moment]);
  return html`<div class="stack scrolls" tabindex="0" role="group" aria-label="Who won what">
    ${data ? html`<${Ledger} tableId=${id} ledger=${data} me=${me} />` : html`<${Pending} ...${asking} />`}
  </div>`;
}

/** The ledger on a page of its own. `farewell` says why its reader is no longer at the table. */
export function LedgerPage({ id, me, farewell }) {
  const { data, ...asking } = useRemote(`/tables/${id}/ledger`);
  const noted = useLedgers(me).find(({ tableId }) => tableId === id);
  const title = farewell ? "Away from the table" : "Who won what";
  if (asking.error?.final)
    return html`<${Notice} title=${title}>${farewell ?? asking.error.message}<//>`;
  return html`<${Sheet} title=${title}>
    <p class="muted">${farewell ?? noted?.title}</p>
    ${data ? html`<${Ledger} tableId=${id} ledger=${data} me=${me} />` : html`<${Pending} ...${asking} />`}
    <${PastHandFiles} tableId=${id} />
    <a class="button primary" href=${href("/")}>Go to the lobby</a>
  <//>`;
}
