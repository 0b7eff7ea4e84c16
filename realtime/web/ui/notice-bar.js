// The operator's notice to everybody.

import { savedStore, store } from "../state/store.js";
import { html, useEffect } from "./html.js";

/** Its text, or null. */
export const operatorsNotice = store(null);
const dismissed = savedStore("tableside.dismissed", null, "sessionStorage");

/** Once a notice has come down, the same words are news again. */
export function hearNotice(text) {
  operatorsNotice.set(text);
  if (!text) dismissed.set(null);
}

/** `{closed, notice}`, or null if the server does not answer. */
export const askCommunity = () =>
  fetch("/api/community")
    .then((reply) => (reply.ok ? reply.json() : null))
    .catch(() => null);

/** With `asks`, it fetches the notice, for a page that has no socket to hear it on. */
export function NoticeBar({ asks }) {
  const text = operatorsNotice.use();
  const isShown = dismissed.use() !== text && text;
  useEffect(() => {
    if (asks) askCommunity().then((state) => state?.notice && operatorsNotice.set(state.notice.text));
  }, [asks]);
  return html`<section class="notices" aria-label="Notice from the operator" aria-live="polite">
    ${
      isShown &&
      html`<div class="notice-bar" data-keep-clear>
        <p class="grow"><b>Notice:</b> ${text}</p>
        <button class="quiet small" onClick=${() => dismissed.set(text)}>Dismiss</button>
      </div>`
    }
  </section>`;
}
