// A competition's own page, which its link opens.

import { download } from "../net/download.js";
import { useRemote } from "../net/remote.js";
import { href } from "../state/route.js";
import { HandFiles } from "../table/hand-files.js";
import { Dialog } from "../ui/dialog.js";
import { classes, html, useEffect, useLayoutEffect, useState } from "../ui/html.js";
import { LinkBox } from "../ui/link-box.js";
import { Notice, Pending, useTitle } from "../ui/screen.js";
import { attempt } from "../ui/toasts.js";
import { number } from "../ui/words.js";
import { Progress } from "./clock.js";
import { Entry } from "./entry.js";
import { keepToken, tokenOf, useEntryLink } from "./link.js";
import { useCompetition } from "./live.js";
import { Organising, Remove } from "./organiser.js";
import { Standings } from "./standings.js";
import { Structure } from "./structure.js";
import { lookForSeat } from "./summons.js";
import { Tables } from "./tables.js";
import { isOver, kindOf } from "./words.js";

const POLL_SECONDS = 15;
const TIE_BREAKS = {
  "round-robin":
    "A win or a bye is 1 point, and a draw half. Ties go to wins over those who are level, and then to the points of those beaten.",
  league: "A win is 1 point, and a draw half. Ties go to whoever has played fewer games.",
};

function Share({ competition }) {
  const { url, ...asking } = useEntryLink(competition);
  if (!url) return html`<${Pending} ...${asking} />`;
  return html`<${LinkBox}
    url=${url}
    title=${competition.name}
    about="One link does for everybody."
  />`;
}

const monthName = (month) =>
  new Date(`${month}-15`).toLocaleDateString([], { month: "long", year: "numeric" });

function StandingsPanel({ live }) {
  const { competitionId, status, league, format, entrants, isOrganiser } = live.competition;
  const [month, setMonth] = useState("");
  const [showsAll, setShowsAll] = useState(false);
  const query = month && `?month=${month}`;
  const isFetched = Boolean(month) || showsAll;
  const fetched = useRemote(isFetched && `/competitions/${competitionId}${query}`, {
    seconds: POLL_SECONDS,
  });
  const shown = isFetched ? fetched.data : live.competition;
  const mayRemove = isOrganiser && !isOver(live.competition) && (status === "open" || league);
  const [removing, setRemoving] = useState(false);
  const showsRemove = mayRemove && (!league || removing);
  const save = () =>
    download(`/competitions/${competitionId}/standings.csv${query}`, "standings.csv");
  return html`<section class="panel stack">
    <div class="row">
      <h2 class="grow">${status === "open" ? "Players" : "Standings"}</h2>
      ${
        league?.months.length > 0 &&
        html`<select
          aria-label="Period"
          value=${month}
          onChange=${(event) => setMonth(event.target.value)}
        >
          <option value="">Overall</option>
          ${[...league.months].reverse().map((one) => html`<option value=${one}>${monthName(one)}</option>`)}
        </select>`
      }
    </div>
    ${
      shown
        ? html`<${Standings}
            competition=${live.competition}
            rows=${shown.standings}
            own=${shown.me}
            brief=${league && showsRemove}
            control=${showsRemove && ((row) => html`<${Remove} live=${live} row=${row} />`)}
          />`
        : html`<${Pending} ...${fetched} />`
    }
    ${shown?.standings.length < entrants && !isFetched && html`<button onClick=${() => setShowsAll(true)}>${`Show all ${number(entrants)}`}</button>`}
    ${status !== "open" && TIE_BREAKS[format] && html`<p class="hint">${TIE_BREAKS[format]}</p>`}
    ${
      status !== "open" &&
      html`<div class="row">
        <button class="small" onClick=${attempt(save)}>Download CSV</button>
        <${HandFiles} path="/competitions/${competitionId}" gameType=${live.competition.gameType} />
        ${mayRemove && html`<button class="small" onClick=${() => setRemoving(!removing)}>${removing ? "Done" : "Remove members"}</button>`}
      </div>`
    }
  </section>`;
}

export function CompetitionPage({ id, me, query }) {
  const live = useCompetition(id);
  const { competition, error, reload } = live;
  const [sharing, setSharing] = useState(false);
  useLayoutEffect(() => void (query.get("token") && keepToken(id, query.get("token"))), [query]);
  useEffect(() => void (competition?.me?.tableId && lookForSeat(id)), [competition?.me?.tableId]);
  useTitle(competition?.name);
  if (error?.final || !id) return html`<${Notice} title="No competition">${error?.message}<//>`;
  if (!competition) return html`<main><${Pending} error=${error} reload=${reload} /></main>`;

  const { name, organiser, isOrganiser, visibility, entrants, entryOpen, tables, freezeout } =
    competition;
  const mayShare = entryOpen && (isOrganiser || visibility === "public" || tokenOf(id));
  return html`<main class="page competition">
    <header class="row">
      <div class="grow">
        <h1>${name}</h1>
        <p class="hint">${`${kindOf(competition)}, run by ${organiser.username}`}</p>
      </div>
      <div class="row">
        ${mayShare && html`<button class=${classes(entrants < 2 && isOrganiser && "primary")} onClick=${() => setSharing(true)}>Share the link</button>`}
        <a class="button" target="_blank" href=${href(`/screen/${id}`)}>Shared screen</a>
      </div>
    </header>
    <div class="stack">
      <${Progress} competition=${competition} />
      <${Entry} live=${live} me=${me} />
      ${isOrganiser && !isOver(competition) && html`<${Organising} live=${live} />`}
      ${tables.length > 0 && html`<${Tables} live=${live} />`}
    </div>
    <div class="stack">
      <${StandingsPanel} live=${live} />
      ${freezeout && html`<${Structure} competition=${competition} />`}
    </div>
    ${sharing && html`<${Dialog} title="Share the link" onClose=${() => setSharing(false)}><${Share} competition=${competition} /><//>`}
  </main>`;
}
