// The clock and the standings, large enough to read across a room. It shows no cards.

import { useWakeLock } from "../table/attention.js";
import { html } from "../ui/html.js";
import { QrCode } from "../ui/link-box.js";
import { Notice, Pending, useTitle } from "../ui/screen.js";
import { attempt } from "../ui/toasts.js";
import { number } from "../ui/words.js";
import { Progress } from "./clock.js";
import { useEntryLink } from "./link.js";
import { useCompetition } from "./live.js";
import { Standings } from "./standings.js";
import { Prizes } from "./structure.js";

const MOST_ROWS = 14;
const MOST_PRIZES = 5;

function Invitation({ competition }) {
  const { url } = useEntryLink(competition);
  return (
    url &&
    html`<figure>
      <${QrCode} text=${url} />
      <figcaption>Scan to enter</figcaption>
    </figure>`
  );
}

export function SharedScreen({ id }) {
  const { competition, error, reload } = useCompetition(id);
  useTitle(competition?.name);
  useWakeLock(true);
  if (error?.final || !id) return html`<${Notice} title="No competition">${error?.message}<//>`;
  if (!competition) return html`<main><${Pending} error=${error} reload=${reload} /></main>`;
  const { name, standings, entrants, entryOpen, status, freezeout, league } = competition;
  const fill = () => document.documentElement.requestFullscreen();
  return html`<main class="shared-screen">
    <header class="row">
      <h1 class="grow clip">${name}</h1>
      ${document.fullscreenEnabled && html`<button class="quiet" onClick=${attempt(fill)}>Full screen</button>`}
    </header>
    <div class="showpiece">
      <${Progress} competition=${competition} />
      ${freezeout?.prizes.length > 0 && html`<${Prizes} prizes=${freezeout.prizes.slice(0, MOST_PRIZES)} />`}
      ${entryOpen && (status === "open" || league) && html`<${Invitation} competition=${competition} />`}
    </div>
    <div class="panel">
      <${Standings} competition=${competition} rows=${standings.slice(0, MOST_ROWS)} brief />
      ${entrants > MOST_ROWS && html`<p class="muted more">${`and ${number(entrants - MOST_ROWS)} more`}</p>`}
    </div>
  </main>`;
}
