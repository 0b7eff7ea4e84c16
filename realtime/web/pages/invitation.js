// What the operator's invitation opens. Nothing is spent until a form is sent.

import { acceptInvitation, invitation } from "../net/identity.js";
import { go } from "../state/route.js";
import { Form, useTask } from "../ui/form.js";
import { html, useEffect } from "../ui/html.js";
import { Sheet } from "../ui/screen.js";
import { OwnName } from "./own-name.js";

export function Invitation({ id: code = "", me }) {
  // A header can hold nothing else, and neither can a real code.
  useEffect(() => invitation.set(code.replace(/[^\w-]/g, "") || "-"), []);
  const task = useTask(async ({ username }) => {
    await acceptInvitation(username);
    go("/", { replace: true });
  });
  return html`<${Sheet} title="You are invited">
    <p class="muted">Whoever runs this server invites you to play here.</p>
    <${Form} task=${task} submit=${me ? `Accept as ${me.username}` : "Come in as a guest"}>
      ${!me && html`<${OwnName} />`}
    <//>
    <p class="row">
      <a class="grow" href="#/sign-up">Create an account</a>
      <a href="#/sign-in">${me && !me.isGuest ? "Sign in as somebody else" : "Sign in"}</a>
    </p>
  <//>`;
}
