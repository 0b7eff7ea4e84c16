// How far a competition has come: its level and clock, or its round.

import { serverNow } from "../net/api.js";
import { html, useEffect, useState } from "../ui/html.js";
import { count, inSeries, number } from "../ui/words.js";
import { clockFace, dayAndTime } from "./words.js";

const TICK_MS = 250;
const DAY_SECONDS = 86_400;
const MOST_WINNERS_NAMED = 4;

/** A time that is worked out afresh, by `seconds()`, several times a second. */
export function Ticking({ seconds }) {
  const [, tick] = useState();
  useEffect(() => {
    const timer = setInterval(() => tick({}), TICK_MS);
    return () => clearInterval(timer);
  }, []);
  return html`<span role="timer">${clockFace(Math.max(0, seconds()))}</span>`;
}

/** `seconds` were left when the competition was last heard of. They pass in the given status. */
export function Countdown({ competition: { status, heardAt }, seconds, during = "running" }) {
  const passed = () => (status === during ? (performance.now() - heardAt) / 1000 : 0);
  return html`<${Ticking} seconds=${() => seconds - passed()} />`;
}

export const blindsOf = ({ smallBlind, bigBlind, ante, isBreak }) =>
  isBreak
    ? "Break"
    : `${number(smallBlind)}/${number(bigBlind)}${ante ? `, ante ${number(ante)}` : ""}`;

/** Breaks have no number. */
export const levelNumber = (levels, index) =>
  index + 1 - levels.slice(0, index).filter(({ isBreak }) => isBreak).length;

/** A few words, such as "Level 3" or "Round 2 of 5". */
export function stageOf({ status, freezeout, roundRobin }) {
  if (status === "paused") return "Paused";
  if (status !== "running")
    return { open: "Not started", finished: "Finished", cancelled: "Cancelled" }[status];
  if (freezeout)
    return freezeout.current.isBreak
      ? "Break"
      : `Level ${levelNumber(freezeout.levels, freezeout.level)}`;
  if (!roundRobin) return "Open for play";
  return `Round ${Math.max(1, roundRobin.round)}${roundRobin.rounds ? ` of ${roundRobin.rounds}` : ""}`;
}

const Figure = ({ name, children }) =>
  html`<div>
    <dt class="hint">${name}</dt>
    <dd>${children}</dd>
  </div>`;

function BeforeStart({ competition: { startsAt, entrants, organiser } }) {
  const left = () => (Date.parse(startsAt) - serverNow()) / 1000;
  if (!startsAt) {
    return html`<p class="headline">${count(entrants, "player")}</p>
      <p class="muted">${`${organiser.username} starts it when everybody is in.`}</p>`;
  }
  return html`${left() < DAY_SECONDS && html`<p class="time"><${Ticking} seconds=${left} /></p>`}
    <p class="muted">
      ${`It starts on ${dayAndTime(startsAt)}. ${count(entrants, "player")} so far.`}
    </p>`;
}

function Level({ competition }) {
  const { current, next, secondsLeft, remaining, averageStack, lateEntrySecondsLeft, handForHand } =
    competition.freezeout;
  return html`<p class="time"><${Countdown} competition=${competition} seconds=${secondsLeft} /></p>
    ${!current.isBreak && html`<p class="headline">${`Blinds ${blindsOf(current)}`}</p>`}
    <p class="muted">${`Next: ${blindsOf(next)}`}</p>
    ${handForHand && html`<p><span class="badge gold">Hand for hand</span></p>`}
    <dl class="figures">
      <${Figure} name="Players left"
        >${`${number(remaining)} of ${number(competition.entrants)}`}<//
      >
      <${Figure} name="Average stack">${number(averageStack)}<//>
      ${
        lateEntrySecondsLeft > 0 &&
        html`<${Figure} name="Entry closes in">
          <${Countdown} competition=${competition} seconds=${lateEntrySecondsLeft} />
        <//>`
      }
    </dl>`;
}

function Round({ competition }) {
  const { status, roundRobin, tables, entrants } = competition;
  if (status === "running" && roundRobin?.nextRoundInSeconds > 0) {
    return html`<p class="time">
        <${Countdown} competition=${competition} seconds=${roundRobin.nextRoundInSeconds} />
      </p>
      <p class="muted">until the next round</p>`;
  }
  const playing = tables.filter((table) => table.status === "playing").length;
  return html`<p class="headline">
    ${playing ? `${count(playing, "game")} in play` : count(entrants, "player")}
  </p>`;
}

function Winners({ competition: { standings } }) {
  const names = standings.filter(({ place }) => place === 1).map(({ username }) => username);
  if (!names.length) return null;
  const who = names.length > MOST_WINNERS_NAMED ? count(names.length, "player") : inSeries(names);
  return html`<p class="headline">
    ${`${who} ${names.length > 1 ? "share first place" : "wins"}`}
  </p>`;
}

export function Progress({ competition }) {
  const { status, freezeout, buyIn, pauseSecondsLeft } = competition;
  const inPlay = freezeout ? Level : Round;
  const Part = { open: BeforeStart, running: inPlay, paused: inPlay, finished: Winners }[status];
  return html`<section class="progress" aria-label="Progress">
    <h2>${stageOf(competition)}</h2>
    ${Part && html`<${Part} competition=${competition} />`}
    ${status === "cancelled" && buyIn > 0 && html`<p class="muted">Every buy-in has gone back.</p>`}
    ${
      status === "paused" &&
      buyIn > 0 &&
      html`<p class="muted">
        ${"Play goes on by itself in "}
        <${Countdown} competition=${competition} seconds=${pauseSecondsLeft} during="paused" />
      </p>`
    }
  </section>`;
}
