import { html } from "../ui/html.js";
import { tableTitle } from "../ui/words.js";
import { Side } from "./side.js";

/** The heading, the felt and the side panel. `facts` go under the title, and `exits` beside it. */
export function Layout({ table, Board, facts, exits, children }) {
  const { view } = table;
  return html`<main class="table-page">
    <div class="stage">
      <div class="table-head" data-keep-clear>
        <div class="table-title grow">
          <h1 class="clip">${tableTitle(view)}</h1>
          <p class="hint">${facts}</p>
        </div>
        ${exits}
      </div>
      <div class="felt ${view.gameType}-felt"><${Board} table=${table} /></div>
      <p class="unseen" aria-live="polite">${table.news.join(" ")}</p>
    </div>
    <${Side} table=${table} />
    ${children}
  </main>`;
}
