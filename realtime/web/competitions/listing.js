// The home page's part: the ways in, and the competitions that are on.

import { useRemote } from "../net/remote.js";
import { href } from "../state/route.js";
import { html, useState } from "../ui/html.js";
import { lazy } from "../ui/screen.js";
import { count } from "../ui/words.js";
import { dayAndTime, isOver, kindOf } from "./words.js";

const NewCompetition = lazy(() => import("./new.js"), "NewCompetition");

const ROWS_AT_FIRST = 5;
const POLL_SECONDS = 15;

export function WaysToCompete({ me, games }) {
  const [creating, setCreating] = useState(false);
  return html`<div class="ways">
    <a class="button primary" href=${href("/queue")}>Play people</a>
    <button onClick=${() => setCreating(true)}>Create a competition</button>
    <a class="button" href=${href("/leaderboard")}>Leaderboard</a>
    ${creating && html`<${NewCompetition} me=${me} games=${games} onClose=${() => setCreating(false)} />`}
  </div>`;
}

function Row({ competition, isMine }) {
  const { competitionId, name, status, entrants, buyIn, startsAt, entryOpen } = competition;
  const start = startsAt ? `starts ${dayAndTime(startsAt)}` : "not started";
  const facts = [
    kindOf(competition),
    count(entrants, "player"),
    buyIn > 0 && `buy-in ${count(buyIn, "chip")}`,
    status === "open" ? start : status,
  ];
  const verb = isMine ? "Open" : entryOpen ? "Enter" : "Watch";
  return html`<li>
    <div class="grow">
      <p class="clip"><b>${name}</b></p>
      <p class="hint">${facts.filter(Boolean).join(" · ")}</p>
    </div>
    <a class="button small" href=${href(`/competitions/${competitionId}`)}>${verb}</a>
  </li>`;
}

export function Competitions() {
  const read = (path) => useRemote(path, { seconds: POLL_SECONDS }).data?.competitions ?? [];
  const [mine, listed] = [read("/competitions?mine=true"), read("/competitions")];
  const [showsAll, setShowsAll] = useState(false);
  const ownIds = new Set(mine.map(({ competitionId }) => competitionId));
  const rows = [...mine, ...listed.filter(({ competitionId }) => !ownIds.has(competitionId))];
  rows.sort((one, other) => isOver(one) - isOver(other));
  if (!rows.length) return null;
  const shown = showsAll ? rows : rows.slice(0, ROWS_AT_FIRST);
  return html`<section class="panel stack" aria-label="Competitions">
    <h2>Competitions</h2>
    <ul class="list">
      ${shown.map((row) => html`<${Row} key=${row.competitionId} competition=${row} isMine=${ownIds.has(row.competitionId)} />`)}
    </ul>
    ${shown.length < rows.length && html`<button class="quiet small" onClick=${() => setShowsAll(true)}>${`Show all ${rows.length}`}</button>`}
  </section>`;
}
