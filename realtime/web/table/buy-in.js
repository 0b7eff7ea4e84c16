import { post } from "../net/api.js";
import { useRemote } from "../net/remote.js";
import { deposit } from "../net/tables.js";
import { Dialog } from "../ui/dialog.js";
import { Amount, Form, useTask } from "../ui/form.js";
import { html, useState } from "../ui/html.js";
import { number } from "../ui/words.js";

/** A hook: a field for how many chips to add to `stack`, and the amount in it. */
export function useBuyIn({ minBuyIn = 1, maxBuyIn }, stack, hasWallet) {
  const { data: wallet, reload } = useRemote(hasWallet && "/wallet");
  const [typed, setTyped] = useState();
  const refill = useTask(() => post("/wallet/refill").then(reload));
  const min = stack ? 1 : minBuyIn;
  const limit = maxBuyIn ? maxBuyIn - stack : (wallet?.balance ?? min);
  const max = Math.max(min, Math.min(limit, wallet?.balance ?? limit));
  const field = html`<div class="field">
    <p><b>Chips to bring</b> <span class="hint">${number(min)} to ${number(max)}</span></p>
    <${Amount}
      label="Chips to bring"
      min=${min}
      max=${max}
      value=${typed ?? max}
      onChange=${setTyped}
    />
    <p class="hint">
      ${wallet ? `Your wallet holds ${number(wallet.balance)}.` : "Chips are free, and only for play."}
    </p>
    ${wallet?.balance < min && html`<button type="button" onClick=${() => refill.run()}>Refill my wallet</button>`}
    ${refill.error && html`<p class="error" role="alert">${refill.error.message}</p>`}
  </div>`;
  return { field, amount: Number(typed ?? max) };
}

/** Sits down with chips or, given the `stack` that is there, tops it up. */
export function BuyIn({ tableId, settings, seat, stack, onClose, onDone }) {
  const { field, amount } = useBuyIn(settings, stack ?? 0, true);
  const task = useTask(() => deposit({ tableId, seat, amount }).then(() => void onDone()));
  const seated = stack !== undefined;
  return html`<${Dialog} title=${seated ? "Top up" : "Buy in"} onClose=${onClose}>
    <${Form} task=${task} submit=${seated ? "Add chips" : "Sit down"}>${field}<//>
  <//>`;
}
