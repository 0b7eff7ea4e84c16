import { Dock, Hand, Status, Waiting } from "../../table/dock.js";
import { Plate, Ring } from "../../table/ring.js";
import { html } from "../../ui/html.js";
import { inSeries, label } from "../../ui/words.js";
import { Actions } from "./actions.js";
import { Facts, inWords, isBySeat } from "./value.js";

// What the table adds to every game's view.
const TABLE_KEYS = new Set(
  "tableId gameType gameId name seq mySeat observers isHost hostSeat table status seats players playerNames prompt".split(
    " ",
  ),
);
const HAND_KEYS = ["hand", "myHand"];

const isCompound = (value) => value !== null && typeof value === "object";

function verdict(winners, { view, name }) {
  if (!winners.length) return "Nobody wins";
  if (winners.length > 1) return `${inSeries(winners.map(name))} win`;
  return winners[0] === view.mySeat ? "You win" : `${name(winners[0])} wins`;
}

export function Board({ table }) {
  const { view, prompt, seats } = table;
  const { winners } = view.table;
  const handKey = HAND_KEYS.find((key) => Array.isArray(view[key]));
  const entries = Object.entries(view).filter(([key]) => !TABLE_KEYS.has(key) && key !== handKey);
  const seatNames = seats.map(({ seat }) => seat);
  const onPlates = ([, value]) =>
    isBySeat(value, seatNames) && !Object.values(value).some(isCompound);
  const shared = entries.filter((entry) => !onPlates(entry));
  const draw = (seat) =>
    html`<${Plate} table=${table} seat=${seat} winner=${winners?.includes(seat)}>
      ${entries.filter(onPlates).map(([key, value]) => html`<p>${label(key)} <b class="said">${inWords(value[seat])}</b></p>`)}
    <//>`;
  const hand = view[handKey];
  return html`<${Facts}
      entries=${shared.filter(([, value]) => !isCompound(value))}
      name=${table.name}
    />
    <${Ring} table=${table} wide draw=${draw}>
      <${Facts} entries=${shared.filter(([, value]) => isCompound(value))} name=${table.name} />
      ${winners && html`<h2 class="large">${verdict(winners, table)}</h2>`}
    <//>
    <${Dock} table=${table}>
      ${
        prompt
          ? html`<${Status} urgent>Your turn<//>
              <${Actions} key=${prompt.turn} legal=${prompt.legal} hand=${hand} act=${table.act} />`
          : html`<${Waiting} table=${table} /> ${hand && html`<${Hand} cards=${hand} />`}`
      }
    <//>`;
}
