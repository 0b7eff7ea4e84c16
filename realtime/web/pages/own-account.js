// On one's own profile: the email address and password, a download of all the data, and deletion.

import { post } from "../net/api.js";
import { download } from "../net/download.js";
import { deleteSelf } from "../net/identity.js";
import { useRemote } from "../net/remote.js";
import { go } from "../state/route.js";
import { Dialog } from "../ui/dialog.js";
import { Field, Form, useTask } from "../ui/form.js";
import { html, useState } from "../ui/html.js";
import { Pending } from "../ui/screen.js";
import { toast } from "../ui/toasts.js";

const PresentPassword = () =>
  html`<${Field}
    label="Present password"
    name="password"
    type="password"
    autocomplete="current-password"
  />`;

function Change({ title, path, onClose, onChanged, children }) {
  const task = useTask(async (form) => {
    toast((await post(path, form)).message);
    onChanged();
    onClose();
  });
  return html`<${Dialog} title=${title} onClose=${onClose}>
    <${Form} task=${task} submit=${title}>
      <${PresentPassword} />
      ${children}
      <p class="hint">Your other devices will be signed out.</p>
    <//>
  <//>`;
}

const ChangeEmail = (props) =>
  html`<${Change} title="Change email" path="/auth/change-email" ...${props}>
    <${Field} label="New email" name="email" type="email" autocomplete="email" />
  <//>`;

const ChangePassword = (props) =>
  html`<${Change} title="Change password" path="/auth/change-password" ...${props}>
    <${Field}
      label="New password"
      name="newPassword"
      type="password"
      autocomplete="new-password"
      hint="At least 8 characters."
    />
  <//>`;

function Delete({ account, onClose }) {
  const task = useTask(async ({ password }) => {
    await deleteSelf(password);
    go("/deleted", { replace: true });
  });
  return html`<${Dialog} title="Delete your account?" onClose=${onClose}>
    <${Form} task=${task} submit="Delete for good" danger>
      <p>Your name, chips, results, ratings, friends and bots go. This cannot be undone.</p>
      <p>
        You forfeit any game that you are playing. Other people keep the hands that you shared, with
        you as “Former player”.
      </p>
      ${account.email && html`<${PresentPassword} />`}
    <//>
  <//>`;
}

/** `dataOnly` is for somebody who is shut out, and can only download or delete. */
export function OwnAccount({ dataOnly }) {
  const { data: account, error, reload } = useRemote("/auth/me/account");
  const [{ Open }, setDialog] = useState({});
  const save = useTask(() => download("/auth/me/export", "tableside-data.json"));
  const opens = (dialog) => () => setDialog({ Open: dialog });
  if (!account) return html`<${Pending} error=${error} reload=${reload} />`;
  return html`<h2>Your account</h2>
    ${account.email && html`<p>${account.email}</p>`}
    ${
      account.unconfirmedEmail &&
      html`<p class="hint">
        ${`We have mailed a link to ${account.unconfirmedEmail}. Open it to confirm that address.`}
      </p>`
    }
    ${
      account.email &&
      !dataOnly &&
      html`<div class="row even">
        <button onClick=${opens(ChangeEmail)}>Change email</button>
        <button onClick=${opens(ChangePassword)}>Change password</button>
      </div>`
    }
    <div class="row even">
      <button aria-busy=${save.busy} onClick=${() => save.run()}>Download my data</button>
      <button class="danger" onClick=${opens(Delete)}>Delete account</button>
    </div>
    ${save.error && html`<p class="error" role="alert">${save.error.message}</p>`}
    ${Open && html`<${Open} account=${account} onChanged=${() => reload()} onClose=${opens(null)} />`}`;
}
