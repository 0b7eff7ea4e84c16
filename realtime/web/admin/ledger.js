import { html } from "../ui/html.js";
import { whole } from "./format.js";
import { usePolling } from "./operator.js";

// Counting the chips visits every table.
const POLL_SECONDS = 30;

const ACCOUNTS = {
  issued: "Issued",
  retired: "Retired",
  inWallets: "In wallets",
  atTables: "At tables",
  setAside: "At tables set aside",
  rake: "Rake",
};

export function Ledger({ call }) {
  const chips = usePolling(() => call("status"), POLL_SECONDS, [call]).value?.chips;
  if (!chips) return null;
  return html`<section class="panel stack" aria-label="Chips">
    <div class="row">
      <h2 class="grow">Chips</h2>
      ${chips.unaccounted
        ? html`<strong class="error">${whole(chips.unaccounted)} unaccounted for</strong>`
        : html`<span class="badge good">All accounted for</span>`}
    </div>
    <dl class="ledger">
      ${Object.entries(ACCOUNTS).map(
        ([key, name]) => html`<div><dt>${name}</dt><dd>${whole(chips[key])}</dd></div>`,
      )}
    </dl>
  </section>`;
}
