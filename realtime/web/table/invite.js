// Inviting a player by name.

import { useFriends } from "../pages/inbox.js";
import { People, PlayerSearch } from "../pages/people.js";
import { useTask } from "../ui/form.js";
import { html } from "../ui/html.js";
import { Pending } from "../ui/screen.js";

function InviteButton({ table, playerId }) {
  const task = useTask(() => table.call("invite", { playerId }));
  if (task.result) return html`<span class="badge good" role="status">Invited</span>`;
  if (task.error) return html`<span class="error" role="alert">${task.error.message}</span>`;
  return html`<button class="small" onClick=${() => task.run()}>Invite</button>`;
}

export function Invite({ table }) {
  const { data, ...asking } = useFriends();
  const actions = ({ playerId }) =>
    table.seats.some(({ occupant }) => occupant?.playerId === playerId)
      ? html`<span class="badge">Seated</span>`
      : html`<${InviteButton} table=${table} playerId=${playerId} />`;
  return html`<${PlayerSearch} actions=${actions}>
    ${data ? html`<${People} people=${data.friends} actions=${actions} />` : html`<${Pending} ...${asking} />`}
    ${data?.friends.length === 0 && html`<p class="empty">Your friends would show here.</p>`}
  <//>`;
}
