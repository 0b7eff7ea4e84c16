// A tournament's chips, prizes and levels.

import { classes, html } from "../ui/html.js";
import { count, number } from "../ui/words.js";
import { blindsOf, levelNumber } from "./clock.js";
import { ordinal } from "./words.js";

function Levels({ freezeout: { levels, level } }) {
  return html`<table class="levels" aria-label="Levels">
      <thead>
        <tr>
          <th>Level</th>
          <th>Blinds</th>
          <th>Minutes</th>
        </tr>
      </thead>
      <tbody>
        ${levels.map(
          (one, index) =>
            html`<tr class=${classes(index === level && "own")}>
              <td>${!one.isBreak && levelNumber(levels, index)}</td>
              <td>${blindsOf(one)}</td>
              <td>${number(one.minutes)}</td>
            </tr>`,
        )}
      </tbody>
    </table>
    <p class="hint">After the last level, the blinds double each time.</p>`;
}

export function Prizes({ prizes }) {
  return html`<ul class="prizes" aria-label="Prizes">
    ${prizes.map((prize, index) => html`<li><span class="muted">${ordinal(index + 1)}</span><b>${number(prize)}</b></li>`)}
  </ul>`;
}

export function Structure({ competition: { freezeout, settings } }) {
  const { prizes, startingChips } = freezeout;
  return html`<section class="panel stack" aria-label="Structure">
    <p>
      ${`Everybody starts with ${count(startingChips, "chip")}, ${settings.maxPlayers} to a table.`}
    </p>
    ${
      prizes.length > 0 &&
      html`<details open=${prizes.length < 10}>
        <summary>Prizes</summary>
        <${Prizes} prizes=${prizes} />
      </details>`
    }
    <details>
      <summary>Levels</summary>
      <div class="stack"><${Levels} freezeout=${freezeout} /></div>
    </details>
  </section>`;
}
