// One player, and what the operator can do to them.

import { Dialog } from "../ui/dialog.js";
import { Field, useTask } from "../ui/form.js";
import { html, useRef } from "../ui/html.js";
import { count } from "../ui/words.js";
import { moment } from "./format.js";
import { usePolling } from "./operator.js";

const POLL_SECONDS = 5;

const KINDS = {
  guest: "Guest",
  account: "Account",
  outside: "From the outside issuer",
  bot: "Bot",
  deleted: "Deleted",
};
const ADDRESS_CHOICES = [
  ["null", "Ban it too, unless it may be a proxy's"],
  ["false", "Leave it"],
  ["true", "Ban it too, even if it may be a proxy's"],
];

export const contactOf = ({ kind, email, address, ban }) =>
  [KINDS[kind], email ?? address ?? ban?.address].filter(Boolean).join(" · ");

export function Badges({ player }) {
  const badges = [
    player.online && ["online", "good"],
    player.invited && ["invited", "good"],
    player.openReports > 0 && [count(player.openReports, "report"), "gold"],
    player.mute && ["muted", "bad"],
    player.formerName && ["renamed", "bad"],
    player.ban && ["banned", "bad"],
  ];
  return badges.filter(Boolean).map(([text, tone]) => html`${" "}<span class="badge ${tone}">${text}</span>`);
}

const since = (what, { at, reason }) =>
  html`<p>${what} on ${moment(at)}${reason ? html`: <bdi>${reason}</bdi>` : "."}</p>`;

export function PlayerDialog({ call, act, acted, manage, playerId }) {
  const read = () => call(`players?search=${playerId}`);
  const { value } = usePolling(read, POLL_SECONDS, [playerId, acted]);
  const player = value?.players[0];
  if (!value) return null;
  return html`<${Dialog} title=${player?.username ?? "Former player"} onClose=${() => manage(null)}>
    ${
      player
        ? html`<${Controls} key=${player.playerId} player=${player} act=${act} manage=${manage} />`
        : html`<p class="muted">This player has been deleted, and nothing stands against them.</p>`
    }
  <//>`;
}

function Controls({ player, act, manage }) {
  const { playerId, kind, mute, ban, formerName, ownerId } = player;
  const form = useRef();
  const task = useTask(async (what, method) => {
    const { address = "null", ...typed } = Object.fromEntries(new FormData(form.current));
    const body = method === "POST" ? { ...typed, address: JSON.parse(address) } : undefined;
    return (await act(`players/${playerId}/${what}`, method, body)).message;
  });
  const button = (text, what, method, tone) =>
    html`<button type="button" class=${tone} onClick=${() => task.run(what, method)}>${text}</button>`;
  const exists = kind !== "deleted";
  const mayBanAddress = player.address && !ban?.address;
  return html`<form class="stack" ref=${form} onSubmit=${(event) => event.preventDefault()}>
    <div>
      <p>${contactOf(player)} · at ${count(player.tables, "table")} <${Badges} player=${player} /></p>
      <p class="hint"><code>${playerId}</code></p>
    </div>
    ${mute && since("Muted", mute)} ${ban && since(ban.address ? `Banned with ${ban.address}` : "Banned", ban)}
    ${exists && html`<${Field} label="Reason" name="reason" maxlength="500" autocomplete="off" placeholder="Optional" hint="For a mute or a ban. The player is shown it." />`}
    ${mayBanAddress && html`<${Field} label="In a ban, their network address" name="address" options=${ADDRESS_CHOICES} />`}
    <div class="row">
      ${mute ? button("Unmute", "mute", "DELETE") : exists && button("Mute", "mute", "POST")}
      ${ban && button("Lift the ban", "ban", "DELETE")}
      ${((exists && !ban) || mayBanAddress) && button(ban ? "Ban again" : "Ban", "ban", "POST", "danger")}
      ${exists && !player.invited && button("Invite", "invite", "POST")}
      ${ownerId && html`<button type="button" onClick=${() => manage(ownerId)}>Manage its owner</button>`}
    </div>
    ${
      exists &&
      html`<${Field} label="New name" name="username" maxlength="50" autocomplete="off" hint=${formerName ? `They chose ${formerName}.` : "They cannot change it."} />
        <div class="row">
          ${button("Rename", "name", "POST")}
          ${formerName && button("Give their name back", "name", "DELETE")}
        </div>`
    }
    ${task.error && html`<p class="error" role="alert">${task.error.message}</p>`}
    ${task.result && html`<p class="done" role="status">${task.result}</p>`}
  </form>`;
}
