// Bringing people to the table: links, and invites by name.

import { useFriends } from "../pages/inbox.js";
import { People, PlayerSearch } from "../pages/people.js";
import { Dialog } from "../ui/dialog.js";
import { Field, useTask } from "../ui/form.js";
import { html, useState } from "../ui/html.js";
import { Pending } from "../ui/screen.js";
import { attempt } from "../ui/toasts.js";

const KINDS = {
  join: { text: "Copy a join link", about: "It seats one person. Make another for each friend." },
  spectator: { text: "Copy a spectator link", about: "Anybody who has it can watch, but not sit." },
};

export function ShareLink({ table, kind, class: extra }) {
  const { text, about } = KINDS[kind];
  const [link, setLink] = useState();
  async function make() {
    const url = (await table.call(`${kind}-link`))[`${kind}Url`];
    // A page on plain HTTP has no clipboard, so the link is shown as well.
    const copied = await navigator.clipboard?.writeText(url).then(
      () => true,
      () => false,
    );
    setLink({ url, copied });
  }
  return html`<button class=${extra} onClick=${attempt(make)}>${text}</button> ${
      link &&
      html`<${Dialog}
        title=${link.copied ? "Link copied" : "Copy this link"}
        onClose=${() => setLink(null)}
      >
        <${Field}
          label="Link"
          readonly
          autofocus
          value=${link.url}
          hint=${about}
          onFocus=${(event) => event.target.select()}
        />
        ${kind === "join" && html`<button onClick=${attempt(make)}>Make another</button>`}
      <//>`
    }`;
}

function InviteButton({ table, playerId }) {
  const task = useTask(() => table.call("invite", { playerId }));
  if (task.result) return html`<span class="badge good" role="status">Invited</span>`;
  if (task.error) return html`<span class="error" role="alert">${task.error.message}</span>`;
  return html`<button class="small" onClick=${() => task.run()}>Invite</button>`;
}

export function InviteDialog({ table, onClose }) {
  const { data, ...asking } = useFriends();
  const actions = ({ playerId }) =>
    table.seats.some(({ occupant }) => occupant?.playerId === playerId)
      ? html`<span class="badge">Seated</span>`
      : html`<${InviteButton} table=${table} playerId=${playerId} />`;
  return html`<${Dialog} title="Invite a player" class="pinned" onClose=${onClose}>
    <${PlayerSearch} actions=${actions}>
      ${data ? html`<${People} people=${data.friends} actions=${actions} />` : html`<${Pending} ...${asking} />`}
      ${data?.friends.length === 0 && html`<p class="empty">Your friends would show here.</p>`}
    <//>
  <//>`;
}
