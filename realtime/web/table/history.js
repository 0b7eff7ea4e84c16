// The list of finished hands.

import { useRemote } from "../net/remote.js";
import { html, useState } from "../ui/html.js";
import { Pending } from "../ui/screen.js";
import { playerLabel } from "../ui/words.js";
import { HandFiles } from "./hand-files.js";
import { Replay } from "./replay.js";

const PAGE = 20;

/** Names seats as they were held in that hand. */
const namer =
  ({ dealtIn }) =>
  (seat) =>
    playerLabel(
      seat,
      dealtIn.find((player) => player.seat === seat),
    );

export function History({ table }) {
  const total = table.view.table.hands;
  // Null follows the newest hands as they end.
  const [pinned, setPinned] = useState(null);
  const [shown, setShown] = useState();
  const last = pinned ?? total;
  const after = Math.max(0, last - PAGE);
  const { data, ...asking } = useRemote(
    last > 0 && `/tables/${table.id}/hands?after=${after}&limit=${last - after}`,
  );
  const row = (hand) =>
    html`<li key=${hand.number}>
      <div class="grow">
        <b>Hand ${hand.number}</b>
        <p class="hint">${table.game.outcome(hand, namer(hand), table.chips)}</p>
      </div>
      <button class="small" aria-label="Replay hand ${hand.number}" onClick=${() => setShown(hand)}>
        Replay
      </button>
    </li>`;
  return html`<div class="stack scrolls">
    ${!total && html`<p class="empty">Finished hands show here, to step through.</p>`}
    ${total > 0 && !data && html`<${Pending} ...${asking} />`}
    ${
      data &&
      html`<ul class="list">
        ${data.hands.map(row).reverse()}
      </ul>`
    }
    <div class="row" data-repeats>
      ${pinned && html`<button class="small" onClick=${() => setPinned(null)}>Newest</button>`}
      ${after > 0 && html`<button class="small" onClick=${() => setPinned(after)}>Older</button>`}
    </div>
    ${
      total > 0 &&
      html`<div class="row">
        <${HandFiles} path="/tables/${table.id}" gameType=${table.view.gameType} />
      </div>`
    }
    ${shown && html`<${Replay} table=${table} number=${shown.number} name=${namer(shown)} onClose=${() => setShown(null)} />`}
  </div>`;
}
