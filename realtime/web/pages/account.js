// Signing in and up, and the screens that mailed links open.

import { post } from "../net/api.js";
import { signIn, signUp } from "../net/identity.js";
import { go, goBackToPlace } from "../state/route.js";
import { Field, Form, useTask } from "../ui/form.js";
import { html } from "../ui/html.js";
import { Notice, Sheet } from "../ui/screen.js";
import { toast } from "../ui/toasts.js";

const Email = () => html`<${Field} label="Email" name="email" type="email" autocomplete="email" />`;

const NewPassword = ({ name }) =>
  html`<${Field}
    label="Password"
    name=${name}
    type="password"
    autocomplete="new-password"
    hint="At least 8 characters."
  />`;

function MailForm({ path, submit }) {
  const task = useTask(async (form) => (await post(path, form)).message);
  return html`<${Form} task=${task} submit=${submit}><${Email} /><//>`;
}

export function SignIn({ me }) {
  const task = useTask((form) => signIn(form).then(goBackToPlace));
  return html`<${Sheet} title="Sign in">
    <${Form} task=${task} submit="Sign in">
      <${Email} />
      <${Field} label="Password" name="password" type="password" autocomplete="current-password" />
    <//>
    ${task.error?.code === "UNVERIFIED" && html`<a href="#/verify-email">Send the link again</a>`}
    <p class="row">
      <a class="grow" href="#/sign-up">Create an account</a>
      <a href="#/forgot-password">Forgot your password?</a>
    </p>
    <a href="#/move">I am a guest on another device</a>
    ${
      me?.isGuest &&
      html`<p class="hint">
        Signing in leaves ${me.username}’s tables and chips behind. A new account keeps them.
      </p>`
    }
  <//>`;
}

export function SignUp({ me }) {
  const task = useTask(async (form) => (await signUp(form)) ?? goBackToPlace());
  return html`<${Sheet} title="Create an account">
    <p class="muted">
      Play from any device.${me?.isGuest && " You keep your tables, chips and friends."}
    </p>
    <${Form} task=${task} submit="Create account">
      <${Field} label="Name" name="username" autocomplete="nickname" />
      <${Email} />
      <${NewPassword} name="password" />
    <//>
    <a href="#/sign-in">I have an account</a>
  <//>`;
}

export function ForgotPassword() {
  return html`<${Sheet} title="Reset your password">
    <${MailForm} path="/auth/forgot-password" submit="Send me a link" />
  <//>`;
}

export function ResetPassword({ query }) {
  const task = useTask(async (form) => {
    const token = query.get("token") ?? "";
    toast((await post("/auth/reset-password", { ...form, token })).message);
    go("/sign-in", { replace: true });
  });
  return html`<${Sheet} title="Choose a new password">
    <${Form} task=${task} submit="Set password"><${NewPassword} name="newPassword" /><//>
    <p class="hint">Has your link expired? <a href="#/forgot-password">Get a new link</a></p>
  <//>`;
}

const WHY_UNCONFIRMED = {
  "verify-email": "We mailed you a link when you signed up. Is it lost?",
  "verify-email-expired": "That link has expired.",
  "verify-email-error": "That link is incomplete, or a newer one has replaced it.",
};

export function Verified({ screen }) {
  if (screen.endsWith("success")) {
    return html`<${Sheet} title="Your address is confirmed">
      <a class="button primary" href="#/sign-in">Sign in</a>
    <//>`;
  }
  return html`<${Sheet} title="Confirm your address">
    <p class="muted">${WHY_UNCONFIRMED[screen]} Ask for a new one here.</p>
    <${MailForm} path="/auth/resend-verification" submit="Send a new link" />
    <a href="#/sign-in">I have confirmed it already</a>
  <//>`;
}

export function NewEmail({ screen, me }) {
  const worked = screen.endsWith("success");
  return html`<${Sheet} title=${worked ? "Your address is changed" : "That link did not work"}>
    <p class="muted">
      ${
        worked
          ? "From now on, sign in with the new one."
          : "It is incomplete or out of date, or the address has been taken. Ask for another on your profile."
      }
    </p>
    <a class="button primary" href=${me && !me.isGuest ? `#/profile/${me.playerId}` : "#/sign-in"}>
      ${me && !me.isGuest ? "Go to your profile" : "Sign in"}
    </a>
  <//>`;
}

export const Deleted = () =>
  html`<${Notice} title="Your account is deleted">Your name and your results are gone.<//>`;
