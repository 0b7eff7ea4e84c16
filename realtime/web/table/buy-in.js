// Bringing chips to a table.

import { get, post, session } from "../net/api.js";
import { useRemote } from "../net/remote.js";
import { useRepeatable } from "../net/repeatable.js";
import { deposit } from "../net/tables.js";
import { Dialog } from "../ui/dialog.js";
import { Amount, Form, useTask } from "../ui/form.js";
import { html, useEffect, useRef, useState } from "../ui/html.js";
import { Pending } from "../ui/screen.js";
import { number } from "../ui/words.js";

const RANGE_SECONDS = 2;
const BOT_SEAT_RETRY_MS = 1_000;

function ChipsField({ range: { min, max, balance }, settings, reload, ...amount }) {
  const refill = useTask(() => post("/wallet/refill").then(reload));
  const hasWallet = Number.isInteger(balance);
  const wallet = hasWallet
    ? `Your wallet holds ${number(balance)}.`
    : balance === null
      ? "These are the table’s own chips. They touch no wallet."
      : "Chips are free, and only for play.";
  if (hasWallet && balance < min) {
    return html`<p>${`It takes ${number(min)} chips to play here. ${wallet}`}</p>
      <button type="button" onClick=${() => refill.run()}>Refill my wallet</button>
      ${refill.error && html`<p class="error" role="alert">${refill.error.message}</p>`}`;
  }
  if (min > max) return html`<p>No more chips can be brought just now.</p>`;
  return html`<div class="field">
    <p><b>Chips to bring</b> <span class="hint">${number(min)} to ${number(max)}</span></p>
    <${Amount} label="Chips to bring" min=${min} max=${max} ...${amount} />
    ${min > settings.minBuyIn && html`<p class="hint">You left this table within the hour, so you come back with what you took.</p>`}
    <p class="hint">${wallet}</p>
  </div>`;
}

/**
 * A hook: a `field` for how many chips to bring, and `bring`, which deposits them. With `fromBot`,
 * the seat is a bot's, and `bring` waits for that bot's hand to end.
 */
export function useBuyIn({ tableId, settings, token, seat, fromBot }, wanted = true) {
  const path = `/tables/${tableId}/buy-in${token ? `?token=${token}` : ""}`;
  const asking = useRemote(wanted && session.get() && path, { seconds: RANGE_SECONDS });
  const newcomer = {
    min: settings.minBuyIn ?? 1,
    max: settings.maxBuyIn ?? settings.minBuyIn ?? 1,
  };
  const range = session.get() ? asking.data : newcomer;
  const [typed, setTyped] = useState();
  const [waiting, setWaiting] = useState(false);
  const depositOnce = useRepeatable(deposit);
  // The seat may change while we wait for it, and the form may be closed.
  const target = useRef();
  target.current = { seat, fromBot };
  useEffect(() => () => (target.current = null), []);

  async function depositWhenFree(amount) {
    if (!target.current) throw new Error("You did not sit down.");
    const { seat, fromBot } = target.current;
    try {
      await depositOnce({ tableId, seat, token, amount });
    } catch (error) {
      if (!fromBot || !["SEAT_TAKEN", "TABLE_FULL"].includes(error.code)) throw error;
      setWaiting(true);
      await new Promise((resolve) => setTimeout(resolve, BOT_SEAT_RETRY_MS));
      await depositWhenFree(amount);
    }
  }
  async function bring() {
    // The stack may have grown since the default was drawn.
    const amount = Number(typed ?? Math.min(range?.max ?? Infinity, (await get(path)).max));
    await depositWhenFree(amount).finally(() => setWaiting(false));
  }

  const field = range
    ? html`<${ChipsField}
          range=${range}
          settings=${settings}
          reload=${asking.reload}
          value=${typed ?? range.max}
          onChange=${setTyped}
        />
        ${waiting && html`<p class="done" role="status">You take the bot’s seat when its hand is over…</p>`}`
    : html`<${Pending} ...${asking} />`;
  return { field, bring };
}

/** Sits down with chips or, if `seated`, tops the stack up. */
export function BuyIn({ seated, onClose, onDone, ...where }) {
  const { field, bring } = useBuyIn(where);
  const task = useTask(() => bring().then(() => void onDone()));
  return html`<${Dialog} title=${seated ? "Top up" : "Buy in"} onClose=${onClose}>
    <${Form} task=${task} submit=${seated ? "Add chips" : "Sit down"}>${field}<//>
  <//>`;
}
