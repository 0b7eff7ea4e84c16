// The part of the dashboard for running a community.

import { html, useState } from "../ui/html.js";
import { askCommunity } from "../ui/notice-bar.js";
import { toast } from "../ui/toasts.js";
import { Access, Notice } from "./access.js";
import { moment } from "./format.js";
import { usePolling } from "./operator.js";
import { usePage } from "./paging.js";
import { PlayerDialog } from "./player.js";
import { Players, Reports } from "./players.js";

const POLL_SECONDS = 5;
const LOG_ROWS = 10;

const ACTS = {
  mute: "Muted",
  unmute: "Unmuted",
  ban: "Banned",
  unban: "Lifted the ban on",
  rename: "Renamed",
  "reset-password": "Made a password link for",
  "restore-name": "Gave the name back to",
  "close-report": "Closed a report about",
  "end-table": "Ended a table",
  "end-tabletop": "Ended a tabletop",
  "end-competition": "Called off a competition",
  notice: "Put up a notice",
  "clear-notice": "Took the notice down",
  close: "Closed to the uninvited",
  open: "Opened the server",
  invite: "Made an invitation",
  "withdraw-invitation": "Withdrew an invitation",
};

export function Community({ call, acted, onActed }) {
  const [playerId, manage] = useState(null);
  const state = usePolling(askCommunity, POLL_SECONDS, [acted]).value;
  async function act(...request) {
    const answer = await call(...request);
    onActed(answer);
    return answer;
  }
  const actAndSay = async (...request) => toast((await act(...request)).message);
  // What every panel works with.
  const desk = { call, act, actAndSay, acted, manage };
  return html`<h1 class="unseen">Community</h1>
    <div class="halves community">
      <div class="stack"><${Reports} ...${desk} /><${Players} ...${desk} /></div>
      <div class="stack">
        ${state && html`<${Notice} ...${desk} notice=${state.notice} />`}
        ${state && html`<${Access} ...${desk} closed=${state.closed} />`}
        <${Log} ...${desk} />
      </div>
    </div>
    ${playerId && html`<${PlayerDialog} ...${desk} playerId=${playerId} />`}`;
}

function Log({ call, acted }) {
  const [page, pager] = usePage(call, "log", {}, [acted], { rows: LOG_ROWS });
  if (!page) return null;
  const draw = ({ number, at, act, player, detail }) =>
    html`<li key=${number}>
      <div class="grow">
        <p>${ACTS[act]}${player && html`${act.includes("invit") ? " for " : " "}<b><bdi>${player.username}</bdi></b>`}</p>
        ${detail && html`<p class="hint"><bdi>${detail}</bdi></p>`}
      </div>
      <time class="hint" datetime=${at}>${moment(at)}</time>
    </li>`;
  return html`<section class="panel stack" aria-label="Log">
    <h2>Log</h2>
    ${page.total ? html`<ul class="entries">${page.acts.map(draw)}</ul>` : html`<p class="muted">You have done nothing yet.</p>`}
    ${pager}
  </section>`;
}
