// Players' reports, and the search for a player.

import { Choice } from "../ui/form.js";
import { html, useEffect, useState } from "../ui/html.js";
import { attempt } from "../ui/toasts.js";
import { moment } from "./format.js";
import { usePage } from "./paging.js";
import { Badges, contactOf } from "./player.js";

const TYPING_PAUSE_MS = 250;
// A search looks at every player.
const SEARCH_AGAIN_SECONDS = 60;
const REPORT_ROWS = 5;
const PLAYER_ROWS = 10;

const REPORT_LISTS = [
  [false, "Open"],
  [true, "Closed"],
];
const PLAYER_LISTS = [
  [false, "Anybody"],
  [true, "Sanctioned"],
];

export function Reports(desk) {
  const [closed, setClosed] = useState(false);
  const [page, pager] = usePage(desk.call, "reports", { closed }, [desk.acted], { rows: REPORT_ROWS });
  if (!page) return null;
  return html`<section class="panel stack" aria-label="Reports">
    <div class="row">
      <h2 class="grow">Reports</h2>
      <${Choice} label="Which reports" options=${REPORT_LISTS} value=${closed} onChange=${setClosed} />
    </div>
    ${page.reports.map((report) => html`<${Report} key=${report.reportId} ...${desk} ...${report} />`)}
    ${!page.total && html`<p class="muted">There are none.</p>`} ${pager}
  </section>`;
}

function Report({ actAndSay, manage, reportId, at, closedAt, player, reporter, reason, chat }) {
  const close = attempt(() => actAndSay(`reports/${reportId}/close`, "POST"));
  const line = ({ at, playerId, username, text }) =>
    html`<p class=${playerId === player.playerId ? undefined : "muted"} title=${moment(at)}>
      <b><bdi>${username}</bdi></b> <bdi>${text}</bdi>
    </p>`;
  return html`<article class="report stack">
    <div>
      <p><b><bdi>${player.username}</bdi></b>, reported by <bdi>${reporter.username}</bdi></p>
      <time class="hint" datetime=${at}>${moment(at)}</time>
    </div>
    ${reason && html`<p>“<bdi>${reason}</bdi>”</p>`}
    ${chat.length > 0 && html`<blockquote tabindex="0">${chat.map(line)}</blockquote>`}
    <div class="row">
      <button class="small" onClick=${() => manage(player.playerId)}>Manage player</button>
      <button class="small" onClick=${() => manage(reporter.playerId)}>Manage reporter</button>
      ${!closedAt && html`<button class="small" onClick=${close}>Close report</button>`}
    </div>
  </article>`;
}

export function Players({ call, acted, manage }) {
  const [typed, setTyped] = useState("");
  const [search, setSearch] = useState("");
  const [sanctioned, setSanctioned] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setSearch(typed.trim()), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  const pace = { rows: PLAYER_ROWS, seconds: search ? SEARCH_AGAIN_SECONDS : undefined };
  const [page, pager] = usePage(call, "players", { search, sanctioned }, [acted], pace);
  if (!page) return null;
  const draw = (player) =>
    html`<li key=${player.playerId}>
      <div class="grow">
        <p><b><bdi>${player.username}</bdi></b> <${Badges} player=${player} /></p>
        <p class="hint clip">${contactOf(player)}</p>
      </div>
      <button class="small" aria-label="Manage ${player.username}" onClick=${() => manage(player.playerId)}>
        Manage
      </button>
    </li>`;
  const showsOnline = !search && !sanctioned;
  return html`<section class="panel stack" aria-label="Players">
    <div class="row">
      <h2 class="grow">Players</h2>
      <${Choice} label="Which players" options=${PLAYER_LISTS} value=${sanctioned} onChange=${setSanctioned} />
    </div>
    <input
      type="search"
      maxlength="254"
      aria-label="Find a player"
      placeholder="Name, email, network address or id"
      onInput=${(event) => setTyped(event.target.value)}
    />
    ${page.total > 0 && html`<ul class="entries">${page.players.map(draw)}</ul>`}
    ${showsOnline && html`<p class="muted">${page.total ? "These are online." : "Nobody is online."} Search to find the others.</p>`}
    ${!showsOnline && !page.total && html`<p class="muted">Nobody matches.</p>`} ${pager}
  </section>`;
}
