import { html, render } from "../ui/html.js";
import { NoTable } from "./frame.js";
import { openTable } from "./table.js";
import { TablePage } from "./table-page.js";

const LOBBY_NAME = /^[a-z0-9_-]{1,64}$/;

function page(query) {
  const lobby = query.get("lobby")?.trim().toLowerCase();
  const seat = query.get("seat")?.trim() ?? "";
  if (!lobby) return html`<${NoTable} title="Tabletop" />`;
  if (!LOBBY_NAME.test(lobby) || !/^[0-3]?$/.test(seat)) {
    return html`<${NoTable} title="This link is damaged">
      Check that you copied all of it and nothing more, or set a new table.
    <//>`;
  }
  return html`<${TablePage} table=${openTable(lobby, seat ? Number(seat) : null)} />`;
}

render(page(new URLSearchParams(location.search)), document.getElementById("app"));
