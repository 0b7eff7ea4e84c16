// Telling the server's operator about a player.

import { post } from "../net/api.js";
import { Dialog } from "../ui/dialog.js";
import { Field, Form, useTask } from "../ui/form.js";
import { html, useState } from "../ui/html.js";
import { toast } from "../ui/toasts.js";

/** `text` is the chat line that the report is about, if any. */
export function ReportDialog({ playerId, username, text, onClose }) {
  const task = useTask(async ({ reason }) => {
    await post("/reports", { playerId, reason, line: text });
    toast("Your report has gone to the server's operator.");
    onClose();
  });
  return html`<${Dialog} title="Report ${username}" onClose=${onClose}>
    <${Form} task=${task} submit="Send report">
      ${text && html`<p>“<bdi>${text}</bdi>”</p>`}
      <${Field}
        label="What is wrong?"
        name="reason"
        maxlength="500"
        autocomplete="off"
        placeholder=${text && "Optional"}
        hint="The server's operator sees this, your name, and recent chat between the two of you. The player is not told."
      />
    <//>
  <//>`;
}

export function ReportButton(player) {
  const [isOpen, setOpen] = useState(false);
  return html`<button class="small" onClick=${() => setOpen(true)}>Report</button>
    ${isOpen && html`<${ReportDialog} ...${player} onClose=${() => setOpen(false)} />`}`;
}
