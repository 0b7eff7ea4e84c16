import { useRemote } from "../net/remote.js";
import { href } from "../state/route.js";
import { classes, html } from "../ui/html.js";
import { Pending } from "../ui/screen.js";
import { TableRow } from "./table-row.js";

function invitation({ myTurn, finished, mySeat }) {
  if (myTurn) return "Your turn";
  if (finished) return "See result";
  return mySeat === null ? "Open" : "Return";
}

export function MyTables() {
  const { data, ...asking } = useRemote("/player/tables", {
    on: ["KICKED_FROM_TABLE"],
    seconds: 10,
  });
  if (!data?.tables.length && !asking.error) return null;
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
    </ul>
  </section>`;
}
