// Buttons that open the host's dialogs, whose code is fetched only then.

import { Dialog } from "../ui/dialog.js";
import { html, useState } from "../ui/html.js";
import { lazy } from "../ui/screen.js";

const DIALOGS = {
  share: ["Share a link", lazy(() => import("./share.js"), "Share")],
  invite: ["Invite a player", lazy(() => import("./invite.js"), "Invite")],
  seating: ["Arrange seats", lazy(() => import("./arrange.js"), "Seating")],
  stakes: ["Change blinds", lazy(() => import("./arrange.js"), "Stakes")],
};

export const HostButton = ({ table, opens, class: extra }) =>
  html`<button class=${extra} onClick=${() => table.open(opens)}>${DIALOGS[opens][0]}</button>`;

/** A hook: `open(name)`, and `draw(table)` for the dialog, which outlasts the button that opened it. */
export function useHostDialog() {
  const [name, open] = useState();
  const close = () => open(null);
  function draw(table) {
    if (!name || !table.view.isHost) return null;
    const [title, Content] = DIALOGS[name];
    return html`<${Dialog} title=${title} class="pinned" onClose=${close}>
      <${Content} table=${table} onClose=${close} />
    <//>`;
  }
  return { open, draw };
}
