// A link, ready to be scanned, shared or copied.

import { encode } from "../vendor/uqr.js";
import { Field } from "./form.js";
import { html, useMemo, useState } from "./html.js";
import { attempt } from "./toasts.js";

// The blank margin that the QR standard asks for.
const QUIET_MODULES = 4;
const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\])$/;
const ONLY_HERE =
  "This address works only on this computer. For other devices, open the site by an address that they can reach.";

export function QrCode({ text }) {
  const { size, data } = useMemo(() => encode(text, { ecc: "M", border: QUIET_MODULES }), [text]);
  const squares = data.flatMap((row, y) =>
    row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : "")),
  );
  return html`<svg class="qr" viewBox="0 0 ${size} ${size}" role="img" aria-label="QR code">
    <path d=${squares.join("")} />
  </svg>`;
}

/** `title` goes with the link through the share sheet. */
export function LinkBox({ url, title, about }) {
  const [copied, setCopied] = useState();
  const copy = () => navigator.clipboard.writeText(url).then(() => setCopied(url));
  const share = () =>
    navigator.share({ title, url }).catch((error) => {
      if (error.name !== "AbortError") throw error;
    });
  // A page on plain HTTP has neither a share sheet nor a clipboard, so the link is shown too.
  return html`<${QrCode} text=${url} />
    <${Field}
      label="Link"
      readonly
      value=${url}
      hint=${LOOPBACK.test(new URL(url).hostname) ? `${about} ${ONLY_HERE}` : about}
      onFocus=${(event) => event.target.select()}
    />
    <div class="row even">
      ${navigator.share && html`<button class="primary" onClick=${attempt(share)}>Share</button>`}
      ${
        navigator.clipboard &&
        html`<button class=${navigator.share ? undefined : "primary"} onClick=${attempt(copy)}>
          ${copied === url ? "Copied" : "Copy link"}
        </button>`
      }
    </div>`;
}
