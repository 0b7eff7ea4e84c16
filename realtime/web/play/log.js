// Who did what, in words.

import { Dialog } from "../ui/dialog.js";
import { html } from "../ui/html.js";
import { toast } from "../ui/toasts.js";
import { count, seatLabel } from "../ui/words.js";
import { entries, finite, text } from "./json.js";
import { nameOf } from "./seats.js";

// These must not scroll by unseen.
const ANNOUNCED = ["looked", "deleted", "gathered", "freed"];

function sentence(state, me, entry) {
  const name = (player, you) => (player === me ? you : nameOf(state, player));
  const [what, whom] = [text(entry.what), name(entry.whom, "you")];
  const cards = count(finite(entry.count, 1), "card");
  const seat = Number.isInteger(entry.value) && seatLabel(entry.value).toLowerCase();
  const deed = {
    drew: `drew ${finite(entry.count, 1)} from ${what}`,
    picked: `picked ${cards} out of ${what}`,
    took: `took ${cards} from the table`,
    gave: `gave ${cards} to ${whom}`,
    dealt: `dealt ${cards} from ${what}`,
    flipped: `turned ${what} over`,
    looked: `looked through ${what}`,
    gathered: `gathered and shuffled ${what}`,
    rolled: `rolled ${entry.value} on ${what}`,
    deleted: `deleted ${what}${entry.count > 1 ? `, with ${cards}` : ""}`,
    sat: name(entry.who, "") === seatLabel(entry.value) ? "sat down" : `took ${seat}`,
    moved: "moved to another device",
    freed: seat ? `freed ${seat}` : `returned the cards of ${whom}`,
  }[entry.did];
  return `${name(entry.who, "You")} ${deed ?? `${entry.did} ${what}`}`;
}

/** The latest first. */
function lines(table) {
  const state = table.state.get();
  return entries(state.log)
    .sort(([a], [b]) => b - a)
    .map(([key, entry]) => ({ key, at: entry.at, words: sentence(state, table.me, entry) }));
}

/** `added` is the log's part of an update. */
export function announce(table, added) {
  for (const [, entry] of entries(added)) {
    if (ANNOUNCED.includes(entry?.did) && entry.who !== table.me) {
      toast(sentence(table.state.get(), table.me, entry));
    }
  }
}

export function LatestLine({ table }) {
  return html`<button class="latest" onClick=${() => table.dialog.set({ kind: "log" })}>
    <b>Log</b><span class="clip" aria-live="polite">${lines(table)[0]?.words}</span>
  </button>`;
}

export function LogDialog({ table, onClose }) {
  const all = lines(table);
  const time = (at) => new Date(at).toLocaleTimeString([], { timeStyle: "short" });
  return html`<${Dialog} title="Log" class="pinned" onClose=${onClose}>
    ${all.length === 0 && html`<p class="muted">Nothing has happened yet.</p>`}
    <ol class="deeds" tabindex="0" aria-label="The latest first">
      ${all.map(({ key, at, words }) => html`<li key=${key}><time>${time(at)}</time><span>${words}</span></li>`)}
    </ol>
  <//>`;
}
