import { seatList } from "../net/tables.js";
import { classes, html } from "../ui/html.js";
import { label, tableTitle, terms } from "../ui/words.js";

/** A table in a list, with what can be done about it. */
export function TableRow({ row, children }) {
  const seats = seatList(row.seats);
  const taken = `${seats.length - row.seatsAvailable} of ${seats.length} seats taken`;
  const policy = row.joinPolicy !== "open" && label(row.joinPolicy).toLowerCase();
  const facts = [label(row.gameType), row.hostUsername, ...terms(row.settings), policy];
  return html`<li>
    <div class="grow">
      <p class="clip"><b>${tableTitle(row)}</b></p>
      <p class="hint">${facts.filter(Boolean).join(" · ")}</p>
    </div>
    <span class="dots" role="img" aria-label=${taken} title=${taken}>
      ${seats.map(({ occupant }) => html`<i class=${classes("dot", occupant && "on")} />`)}
    </span>
    <div class="row-actions">${children}</div>
  </li>`;
}
