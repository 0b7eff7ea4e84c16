import { html, render } from "../ui/html.js";
import { ignoreSecondTaps } from "../ui/taps.js";
import { NoTable } from "./frame.js";
import { openTable } from "./table.js";
import { TablePage } from "./table-page.js";

const LOBBY_NAME = /^[a-z0-9_-]{1,64}$/;

const deviceLink = () => new URLSearchParams(location.hash.slice(1)).get("link")?.trim();

function page(query) {
  const lobby = query.get("lobby")?.trim().toLowerCase();
  const seat = query.get("seat")?.trim() ?? "";
  if (!lobby) return html`<${NoTable} title="Tabletop" />`;
  if (!LOBBY_NAME.test(lobby) || !/^[0-3]?$/.test(seat)) {
    return html`<${NoTable} title="This link is damaged">
      Check that you copied all of it and nothing more, or set a new table.
    <//>`;
  }
  const table = openTable(lobby, seat ? Number(seat) : null, deviceLink());
  return html`<${TablePage} table=${table} />`;
}

// A link that differs only after the # does not load the page by itself.
addEventListener("hashchange", () => deviceLink() && location.reload());
ignoreSecondTaps();
render(page(new URLSearchParams(location.search)), document.getElementById("app"));
