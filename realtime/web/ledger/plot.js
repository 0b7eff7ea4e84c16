// Each player's winnings, hand by hand.

import { html } from "../ui/html.js";
import { signed } from "../ui/words.js";

const WIDTH = 300;
const HEIGHT = 120;
const COLOURS = 9;

/** The class that colours each player's line. Rows change places, so it goes by id. */
export function lineClasses(rows) {
  const ids = rows.map(({ playerId }) => playerId).sort();
  return (playerId) => `line-${ids.indexOf(playerId) % COLOURS}`;
}

/** `[hand, net]` from the start. Somebody who is not seated stays where they were. */
function courseOf(playerId, timeline) {
  let net = 0;
  return [[0, 0], ...timeline.map(({ hand, nets }) => [hand, (net = nets[playerId] ?? net)])];
}

export function Plot({ rows, timeline, me }) {
  const hands = timeline.at(-1).hand;
  const nets = timeline.flatMap((point) => Object.values(point.nets));
  const [low, high] = [Math.min(-1, ...nets), Math.max(1, ...nets)];
  const y = (net) => ((HEIGHT * (high - net)) / (high - low)).toFixed(1);
  const point = ([hand, net]) => `${((WIDTH * hand) / hands).toFixed(1)},${y(net)}`;
  const classOf = lineClasses(rows);
  return html`<figure class="evening">
    <p class="hint range" aria-hidden="true">
      <span>${signed(high)}</span><span>${signed(low)}</span>
    </p>
    <svg
      viewBox="0 0 ${WIDTH} ${HEIGHT}"
      preserveAspectRatio="none"
      role="img"
      aria-label=${`Winnings up to hand ${hands}, from ${signed(low)} to ${signed(high)}`}
    >
      <path class="even" d="M0 ${y(0)}H${WIDTH}" />
      ${rows.map(
        ({ playerId }) =>
          html`<polyline
            class="${classOf(playerId)} ${playerId === me.playerId ? "own" : ""}"
            points=${courseOf(playerId, timeline).map(point).join(" ")}
          />`,
      )}
    </svg>
    <p class="hint span" aria-hidden="true"><span>Start</span><span>Hand ${hands}</span></p>
  </figure>`;
}
