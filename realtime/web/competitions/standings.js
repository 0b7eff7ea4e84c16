import { href } from "../state/route.js";
import { classes, html } from "../ui/html.js";
import { isKeyedBot, isServersBot, number, withoutBotMark } from "../ui/words.js";

const nameOf = (row) =>
  html`<bdi>${isKeyedBot(row) ? withoutBotMark(row.username) : row.username}</bdi>`;

/** Each as `[heading, its meaning if it is short for one, how to read a row]`. */
function columnsOf({ status, freezeout, buyIn }, brief) {
  if (status === "open") return [];
  if (!freezeout) {
    const record = [
      ["P", "Played", (row) => row.played],
      ["W", "Won", (row) => row.won],
      ["D", "Drawn", (row) => row.drawn],
      ["L", "Lost", (row) => row.lost],
    ];
    return [...record.slice(0, brief ? 1 : undefined), ["Points", null, (row) => row.points]];
  }
  if (status !== "finished")
    return [["Chips", null, (row) => (row.out ? "out" : number(row.chips))]];
  return buyIn ? [["Prize", null, (row) => row.prize > 0 && number(row.prize)]] : [];
}

/**
 * `rows` are the first of the standings, and the viewer's `own` is added if it is not among them.
 * `brief` leaves out links and lesser columns. `control(row)` may give a button for a row.
 */
export function Standings({ competition, rows, own, brief, control }) {
  const { status } = competition;
  const columns = columnsOf(competition, brief);
  const isOwn = (row) => row.playerId === own?.playerId;
  const all = own && !rows.some(isOwn) ? [...rows, own] : rows;
  const names = new Map(all.map((row) => [row.playerId, row.username]));
  function note({ partnerId, out, playerId }) {
    if (out && !competition.freezeout) return "withdrawn";
    if (status === "running" && competition.roundRobin?.byes.includes(playerId)) return "has a bye";
    return names.has(partnerId) && `with ${names.get(partnerId)}`;
  }
  const draw = (row) =>
    html`<tr
      key=${row.playerId}
      class=${classes(isOwn(row) && "own", row.out && status !== "finished" && "muted")}
    >
      ${status !== "open" && html`<td class="place">${row.place}</td>`}
      <th scope="row" class="clip">
        ${isKeyedBot(row) && html`<span class="badge">bot</span>${" "}`}
        ${isServersBot(row) || brief ? nameOf(row) : html`<a class="name" href=${href(`/profile/${row.playerId}`)}>${nameOf(row)}</a>`}
        ${!brief && note(row) && html`<p class="hint clip">${note(row)}</p>`}
      </th>
      ${columns.map(([, , read]) => html`<td>${read(row)}</td>`)}
      ${control && html`<td>${control(row)}</td>`}
    </tr>`;
  if (!all.length) return html`<p class="empty">Nobody has entered yet.</p>`;
  return html`<table class="standings" aria-label=${status === "open" ? "Players" : "Standings"}>
    <thead>
      <tr>
        ${status !== "open" && html`<th class="place"><abbr title="Place">#</abbr></th>`}
        <th class="clip">Player</th>
        ${columns.map(([text, meaning]) => html`<th>${meaning ? html`<abbr title=${meaning}>${text}</abbr>` : text}</th>`)}
        ${control && html`<th><span class="unseen">Action</span></th>`}
      </tr>
    </thead>
    <tbody>
      ${all.map(draw)}
    </tbody>
  </table>`;
}
