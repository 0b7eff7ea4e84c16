// What somebody sees who is banned, or not invited to a server that is closed.

import { href } from "../state/route.js";
import { html } from "./html.js";
import { Sheet } from "./screen.js";

/** `refusal` is the server's, with the code BANNED or NOT_INVITED. */
export function ShutOut({ refusal: { code, message }, children }) {
  const isBanned = code === "BANNED";
  const advice = isBanned
    ? "If you think that this is a mistake, talk to whoever runs this server."
    : "Ask whoever runs it for an invitation, and open that link in this browser. If your account is invited already, sign in.";
  return html`<${Sheet} title=${isBanned ? "You cannot play here" : "By invitation only"}>
    <p>${message}</p>
    <p class="muted">${advice}</p>
    <div class="row even">
      <a class="button" href=${href("/sign-in")}>Sign in</a>
      <button onClick=${() => location.reload()}>Try again</button>
    </div>
    ${children}
  <//>`;
}
