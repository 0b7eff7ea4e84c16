// Buttons that save all the finished hands of a table or a competition.

import { download } from "../net/download.js";
import { useRemote } from "../net/remote.js";
import { html } from "../ui/html.js";
import { attempt } from "../ui/toasts.js";

export function HandFiles({ path, gameType }) {
  const offer = (name, label) =>
    html`<button class="small" onClick=${attempt(() => download(`${path}/${name}`, name))}>
      ${label}
    </button>`;
  return html`${offer("hands.jsonl", "Download hands")}
  ${gameType === "poker" && offer("hands.phhs", "Download as PHH")}`;
}

/** For a table that the player has no view of. It shows nothing unless they may read a hand. */
export function PastHandFiles({ tableId }) {
  const path = `/tables/${tableId}`;
  const first = useRemote(`${path}/hands?limit=1`).data?.hands[0];
  if (!first) return null;
  return html`<div class="row"><${HandFiles} path=${path} gameType=${first.gameType} /></div>`;
}
