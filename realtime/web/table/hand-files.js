// Buttons that save all the finished hands of a table or a competition.

import { download } from "../net/download.js";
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
