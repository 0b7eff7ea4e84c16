import { useRemote } from "../net/remote.js";
import { useMyTabletops } from "../play/my-tabletops.js";
import { href } from "../state/route.js";
import { classes, html } from "../ui/html.js";
import { Pending } from "../ui/screen.js";
import { label, seatLabel } from "../ui/words.js";
import { TableRow } from "./table-row.js";

function invitation({ myTurn, finished, mySeat }) {
  if (myTurn) return "Your turn";
  if (finished) return "See result";
  return mySeat === null ? "Open" : "Return";
}

function TabletopRow({ lobby, seat, expiresAt }) {
  // A random name is two words and a long number.
  const name = label(lobby.replace(/-[0-9a-f]{16}$/, ""));
  const until = new Date(expiresAt).toLocaleString([], {
    weekday: "short",
    hour: "numeric",
    minute: "2-digit",
  });
  const facts = ["Tabletop", seat !== null && seatLabel(seat), `until ${until}`];
  return html`<li>
    <div class="grow">
      <p class="clip"><b>${name}</b></p>
      <p class="hint">${facts.filter(Boolean).join(" · ")}</p>
    </div>
    <div class="row-actions"><a class="button small" href="/play?lobby=${lobby}">Return</a></div>
  </li>`;
}

export function MyTables() {
  const tabletops = useMyTabletops();
  const { data, ...asking } = useRemote("/player/tables", {
    on: ["KICKED_FROM_TABLE"],
    seconds: 10,
  });
  if (!data?.tables.length && !tabletops.length && !asking.error) return null;
  return html`<section class="panel stack" aria-label="My tables">
    <h2>My tables</h2>
    ${asking.error && html`<${Pending} ...${asking} />`}
    <ul class="list">
      ${data?.tables.map(
        (row) =>
          html`<${TableRow} key=${row.tableId} row=${row}>
            <a
              class=${classes("button small", row.myTurn && "primary")}
              href=${href(`/table/${row.tableId}`)}
              >${invitation(row)}</a
            >
          <//>`,
      )}
      ${tabletops.map((place) => html`<${TabletopRow} key=${place.lobby} ...${place} />`)}
    </ul>
  </section>`;
}
