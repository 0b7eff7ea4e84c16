// The side panel's tab for what each player chooses for their own device.

import { MoveDevice } from "../pages/device.js";
import { fourColours, notification, sound, staysAwake, vibration } from "../state/preferences.js";
import { Field } from "../ui/form.js";
import { html } from "../ui/html.js";
import { attempt } from "../ui/toasts.js";
import { label } from "../ui/words.js";
import {
  allowNotifications,
  buzz,
  canNotify,
  canStayAwake,
  canVibrate,
  chime,
} from "./attention.js";
import { pace, PACES } from "./pacer.js";

const ON_SECURE_PAGES = "This browser does not offer it on a page without HTTPS.";

/** `onEnable` may give a sample, or fail and so leave the switch off. */
function Switch({ text, choice, possible = true, whyNot, onEnable }) {
  async function change({ target: { checked } }) {
    choice.set(checked);
    try {
      if (checked) await onEnable?.();
    } catch (error) {
      choice.set(false);
      throw error;
    }
  }
  return html`<${Field}
    type="checkbox"
    label=${text}
    checked=${choice.use() && possible}
    disabled=${!possible}
    hint=${!possible && (isSecureContext || !whyNot ? "This browser does not offer it." : whyNot)}
    onChange=${attempt(change)}
  />`;
}

export function Options({ table }) {
  return html`<div class="stack scrolls">
    <div role="group" aria-label="When it is your turn" class="switches">
      <h3>When it is your turn</h3>
      <${Switch} text="Play a sound" choice=${sound} onEnable=${chime} />
      <${Switch} text="Vibrate" choice=${vibration} possible=${canVibrate} onEnable=${buzz} />
      <${Switch}
        text="Notify me in the background"
        choice=${notification}
        possible=${canNotify}
        whyNot=${ON_SECURE_PAGES}
        onEnable=${allowNotifications}
      />
    </div>
    <div role="group" aria-label="The screen" class="switches">
      <h3>The screen</h3>
      <${Switch} text="Four-colour deck" choice=${fourColours} />
      <${Switch}
        text="Keep the screen awake"
        choice=${staysAwake}
        possible=${canStayAwake}
        whyNot=${ON_SECURE_PAGES}
      />
    </div>
    <${Field}
      label="Pace of moves"
      value=${pace.use()}
      options=${Object.keys(PACES).map((name) => [name, label(name)])}
      onChange=${(event) => pace.set(event.target.value)}
    />
    ${table.me.isGuest && html`<${MoveDevice} />`}
  </div>`;
}
