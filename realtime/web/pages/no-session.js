// What stands in for a player's screens while this browser is nobody.

import { formerPlayer } from "../net/api.js";
import { becomeGuest } from "../net/identity.js";
import { Form, useTask } from "../ui/form.js";
import { html, useEffect } from "../ui/html.js";
import { Pending, Sheet } from "../ui/screen.js";

function NewGuest() {
  const task = useTask(() => becomeGuest());
  useEffect(() => void task.run(), []);
  return html`<main><${Pending} error=${task.error} reload=${task.run} /></main>`;
}

function SignedOut({ former: { username, isGuest } }) {
  const task = useTask(() => becomeGuest());
  const advice = isGuest
    ? "If you moved to another device, carry on there. If you made an account, sign in to find your tables and chips. A new guest starts afresh."
    : "Sign in to get back to your tables and chips.";
  return html`<${Sheet} title="You are signed out">
    <p class="muted">
      Your session as <b><bdi>${username}</bdi></b> has ended. ${advice}
    </p>
    <a class="button primary" href="#/sign-in">Sign in</a>
    <${Form} task=${task} submit="Play as a new guest" secondary />
  <//>`;
}

export function NoSession() {
  const former = formerPlayer.use();
  return former ? html`<${SignedOut} former=${former} />` : html`<${NewGuest} />`;
}
