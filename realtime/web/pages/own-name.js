// Asking a guest for a name, just before other people will read it.

import { becomeGuest, renameGuest } from "../net/identity.js";
import { Field } from "../ui/form.js";
import { html } from "../ui/html.js";

export const OwnName = ({ me }) =>
  (!me || me.isGuest) &&
  html`<${Field}
    label="Your name"
    name="username"
    autocomplete="nickname"
    placeholder="Optional"
    defaultValue=${me?.username}
  />`;

/** Takes what was typed into `OwnName`. Somebody who is nobody yet becomes a guest. */
export async function takeName(me, username) {
  if (!me) await becomeGuest(username);
  else if (me.isGuest && username.trim() && username !== me.username) await renameGuest(username);
}
