import { Competitions, WaysToCompete } from "../competitions/listing.js";
import { useRemote } from "../net/remote.js";
import { go } from "../state/route.js";
import { Card, PlainCard } from "../ui/card.js";
import { Dialog } from "../ui/dialog.js";
import { useTask } from "../ui/form.js";
import { html, useState } from "../ui/html.js";
import { lazy, Pending, useTitle } from "../ui/screen.js";
import { Listing } from "./listing.js";
import { MyLedgers } from "./my-ledgers.js";
import { MyTables } from "./my-tables.js";
import { playAgainstBots } from "./quick-play.js";

const LEDGERS_SHOWN = 3;

const NewTable = lazy(() => import("./new-table.js"), "NewTable");
const TabletopStart = lazy(() => import("../play/start.js"), "TabletopStart");

const faces = (...cards) => cards.map((card) => html`<${Card} card=${card} />`);
const numbers = (...texts) => texts.map((text) => html`<${PlainCard} text=${text} />`);

function Tile({ title, text, art, busy, onClick }) {
  return html`<button class="tile" aria-busy=${busy} onClick=${onClick}>
    <span class="fan" aria-hidden="true">${art}</span>
    <span class="tile-title">${title}</span>
    <span class="hint">${text}</span>
  </button>`;
}

function BotTile({ name, games, ...tile }) {
  const task = useTask(async () => {
    // Fetch the table's code while the table is being made.
    import("../table/page.js").catch(() => {});
    go(`/table/${await playAgainstBots(games.find((game) => game.name === name))}`);
  });
  const text = task.error
    ? html`<span class="error" role="alert">${task.error.message}</span>`
    : tile.text;
  return html`<${Tile} ...${tile} text=${text} busy=${task.busy} onClick=${() => task.run()} />`;
}

export function Home({ me }) {
  useTitle();
  const { data, ...asking } = useRemote("/games");
  const [dialog, setDialog] = useState();
  const close = () => setDialog(null);
  // A file that is dragged over the page can only be a pack, so show where it goes.
  const onDragEnter = ({ dataTransfer }) =>
    dataTransfer.types.includes("Files") && setDialog("tabletop");
  if (!data) return html`<main><${Pending} ...${asking} /></main>`;
  const { games } = data;
  return html`<main class="page" onDragEnter=${onDragEnter}>
    <div class="welcome">
      <h1>Take a seat</h1>
      <button class="primary" onClick=${() => setDialog("new")}>Create a table</button>
      <p class="muted">Play against bots now, or make a table and send friends the link.</p>
    </div>
    <div class="tiles">
      <${BotTile}
        name="spades"
        games=${games}
        title="Play Spades"
        text="With three bots"
        art=${faces("Qs", "Ks", "As")}
      />
      <${BotTile}
        name="poker"
        games=${games}
        title="Play poker"
        text="No-limit hold’em"
        art=${faces("Ad", "Ac")}
      />
      <${BotTile}
        name="arena"
        games=${games}
        title="Play arena"
        text="Outbid bots in secret"
        art=${numbers(7, 13)}
      />
      <${Tile}
        title="Tabletop"
        text="Any cards, your rules"
        art=${faces(null, null, "Jh")}
        onClick=${() => setDialog("tabletop")}
      />
    </div>
    <${WaysToCompete} me=${me} games=${games} />
    <${MyTables} />
    <${Competitions} />
    <${MyLedgers} me=${me} most=${LEDGERS_SHOWN} />
    <${Listing} games=${games} />
    <footer class="hint">
      Chips are for play and have no value. <a href="/api-docs">API for bots</a>
    </footer>
    ${dialog === "new" && html`<${NewTable} me=${me} games=${games} onClose=${close} />`}
    ${dialog === "tabletop" && html`<${Dialog} title="Tabletop" onClose=${close}><${TabletopStart} /><//>`}
  </main>`;
}
