// The competitions that are not over. Only the operator can cancel one with buy-ins at stake.

import { kindOf } from "../competitions/words.js";
import { ConfirmButton } from "../ui/confirm.js";
import { html, useState } from "../ui/html.js";
import { whole } from "./format.js";
import { usePolling } from "./operator.js";

const POLL_SECONDS = 3;
const ROWS_AT_FIRST = 20;

export function Competitions({ call }) {
  const [cancelled, setCancelled] = useState();
  const [showsAll, setShowsAll] = useState(false);
  const { value } = usePolling(() => call("competitions"), POLL_SECONDS, [call, cancelled]);
  if (!value) return null;
  const all = value.competitions;
  const shown = showsAll ? all : all.slice(0, ROWS_AT_FIRST);
  const draw = (row) =>
    html`<tr key=${row.competitionId}>
      <td>
        <div class="clip"><bdi>${row.name}</bdi></div>
        <div class="clip hint">${`${kindOf(row)}, ${row.status}`}</div>
      </td>
      <td class="wide clip"><bdi>${row.organiser.username}</bdi></td>
      <td class="count">${whole(row.entrants)}</td>
      <td class="wide count">${whole(row.buyIn)}</td>
      <td class="action">
        <${ConfirmButton}
          class="small danger"
          text="Call it off"
          warning=${`${row.name} ends for everybody, and any buy-ins go back.`}
          onConfirm=${() => call(`competitions/${row.competitionId}/cancel`, "POST").then(setCancelled)}
        />
      </td>
    </tr>`;
  return html`<section class="panel stack" aria-label="Competition list">
    <h2>Competitions</h2>
    ${
      all.length
        ? html`<table class="tables">
            <thead>
              <tr>
                <th>Competition</th>
                <th class="wide">Organiser</th>
                <th class="count">Players</th>
                <th class="wide count">Buy-in</th>
                <th class="action"><span class="unseen">Action</span></th>
              </tr>
            </thead>
            <tbody>
              ${shown.map(draw)}
            </tbody>
          </table>`
        : html`<p class="muted">None is on.</p>`
    }
    ${
      shown.length < all.length &&
      html`<button onClick=${() => setShowsAll(true)}>${`Show all ${whole(all.length)}`}</button>`
    }
  </section>`;
}
