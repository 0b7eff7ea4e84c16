import { Dialog } from "./dialog.js";
import { Form, useTask } from "./form.js";
import { html, useState } from "./html.js";

/** A button for something that cannot be undone. With a `warning`, it asks first. */
export function ConfirmButton({ text, warning, onConfirm, class: extra }) {
  const [asking, setAsking] = useState(false);
  const task = useTask(async () => {
    try {
      await onConfirm();
      setAsking(false);
    } catch (error) {
      setAsking(true);
      throw error;
    }
  });
  return html`<button class=${extra} onClick=${() => (warning ? setAsking(true) : task.run())}>
      ${text}
    </button>
    ${
      asking &&
      html`<${Dialog} title="${text}?" onClose=${() => setAsking(false)}>
        <${Form} task=${task} submit=${text}><p>${warning}</p><//>
      <//>`
    }`;
}
