// Moving a guest to another device, with their seats and chips.

import { get, post, session } from "../net/api.js";
import { go } from "../state/route.js";
import { Dialog } from "../ui/dialog.js";
import { Field, Form, useTask } from "../ui/form.js";
import { html, useState } from "../ui/html.js";
import { lazy, Sheet } from "../ui/screen.js";
import { attempt } from "../ui/toasts.js";

const LinkBox = lazy(() => import("../ui/link-box.js"), "LinkBox");

export function MoveDevice() {
  const [link, setLink] = useState();
  return html`<button onClick=${attempt(() => post("/auth/device-link").then(setLink))}>
      Move to another device
    </button>
    ${
      link &&
      html`<${Dialog} title="Move to another device" class="pinned" onClose=${() => setLink(null)}>
        <p>Open this on the other device. Your seats and chips go there, and this one signs out.</p>
        <${LinkBox}
          url=${link.url}
          title="Carry on at Tableside"
          about="It works once, for five minutes. Whoever opens it becomes you, so keep it to yourself."
        />
      <//>`
    }`;
}

/** What the link opens. An installed site has no address bar, so it can be pasted here too. */
export function Arrive({ id, me }) {
  const task = useTask(async ({ link }) => {
    const token = id || link.trim().split("/").pop();
    if (!token) throw new Error("Paste the link from your other device.");
    const moved = await post(`/auth/device-link/${encodeURIComponent(token)}`);
    session.set({ ...moved, isGuest: true });
    const { tables = [] } = await get("/player/tables").catch(() => ({}));
    const seats = tables.filter(({ mySeat }) => mySeat !== null);
    go(seats.length === 1 ? `/table/${seats[0].tableId}` : "/", { replace: true });
  });
  return html`<${Sheet} title="Carry on here">
    <p class="muted">Your name, seats and chips move to this device, and the other signs out.</p>
    <${Form} task=${task} submit="Move to this device">
      ${
        !id &&
        html`<${Field}
          label="Link"
          name="link"
          autocomplete="off"
          hint="On the other device, open your profile and press “Move to another device”."
        />`
      }
      ${me && html`<p class="hint">${`This browser will no longer be ${me.username}.`}</p>`}
    <//>
  <//>`;
}
