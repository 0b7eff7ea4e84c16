import { useLedgers } from "../state/ledgers.js";
import { href } from "../state/route.js";
import { html } from "../ui/html.js";
import { date } from "../ui/words.js";

/** The latest tables at which this browser played against people for chips. */
export function MyLedgers({ me, most }) {
  const ledgers = useLedgers(me).slice(0, most);
  if (!ledgers.length) return null;
  return html`<section class="panel stack" aria-label="Who won what">
    <h2>Who won what</h2>
    <ul class="list">
      ${ledgers.map(
        ({ tableId, title, at }) =>
          html`<li key=${tableId}>
            <div class="grow">
              <p class="clip"><b>${title}</b></p>
              <p class="hint">${date(at)}</p>
            </div>
            <a class="button small" href=${href(`/ledger/${tableId}`)}>Ledger</a>
          </li>`,
      )}
    </ul>
  </section>`;
}
