// A player's rating in each game, and how it came about.

import { useRemote } from "../net/remote.js";
import { html } from "../ui/html.js";
import { count, date, label } from "../ui/words.js";

const FIRST_RATING = 1500;
const WIDTH = 300;
const HEIGHT = 80;

function Rating({ gameType, amongOwn, rating, games, provisional, history }) {
  // The history keeps only the latest games.
  const start = games === history.length ? [FIRST_RATING] : [];
  const values = [...start, ...history.map((point) => point.rating)];
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const y = (value) => (high === low ? HEIGHT / 2 : (HEIGHT * (high - value)) / (high - low));
  const points = values.map((value, index) => [(WIDTH * index) / (values.length - 1), y(value)]);
  const name = label(gameType) + (amongOwn ? " among its owner’s bots" : "");
  return html`<section class="rating" aria-label=${`${name} rating`}>
    <p class="row">
      <span class="grow">${`${name}, ${count(games, "game")}`}</span>
      ${provisional && html`<span class="badge">provisional</span>`}
      <b>${rating}</b>
    </p>
    <figure class="evening">
      <p class="hint range" aria-hidden="true"><span>${high}</span><span>${low}</span></p>
      <svg
        viewBox="0 0 ${WIDTH} ${HEIGHT}"
        preserveAspectRatio="none"
        role="img"
        aria-label=${`From ${values[0]} to ${rating}, game by game`}
      >
        <polyline class="own" points=${points.join(" ")} />
      </svg>
      <p class="hint span" aria-hidden="true">
        <span>${date(history[0].at)}</span><span>${date(history.at(-1).at)}</span>
      </p>
    </figure>
  </section>`;
}

export function Ratings({ playerId }) {
  const ratings = useRemote(`/profile/${playerId}/ratings`).data?.ratings ?? [];
  if (!ratings.length) return null;
  return html`<h2>Ratings</h2>
    ${ratings.map((one) => html`<${Rating} key=${one.gameType + one.amongOwn} ...${one} />`)}`;
}
