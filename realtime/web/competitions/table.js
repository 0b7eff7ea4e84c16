// A table that a competition or the queue runs. Nobody hosts it, and nobody buys in.

import { go, href } from "../state/route.js";
import { Dock, Status, Waiting } from "../table/dock.js";
import { Layout } from "../table/layout.js";
import { Plate, Ring } from "../table/ring.js";
import { isMatchOn, playersOf } from "../table/standing.js";
import { ConfirmButton } from "../ui/confirm.js";
import { html, useEffect, useRef } from "../ui/html.js";
import { Pending, Sheet } from "../ui/screen.js";
import { attempt, toast } from "../ui/toasts.js";
import { count, label, number, seatLabel, terms } from "../ui/words.js";
import { blindsOf, Countdown, stageOf } from "./clock.js";
import { useCompetition } from "./live.js";
import { Standings } from "./standings.js";
import { decided, lastMove, lookForSeat, noteSeatShown, summons } from "./summons.js";
import { joinAgain } from "./ticket.js";
import { ordinal, placing, verdict } from "./words.js";

const ROWS_BESIDE_TABLE = 5;

const homeOf = (competitionId) => (competitionId ? `/competitions/${competitionId}` : "/queue");

/** A hook: a sentence on how the game at this table went for the player, if the server has said. */
function useVerdict(tableId) {
  const news = decided.use();
  return news?.tableId === tableId && verdict(news);
}

const tellVerdict = (tableId) =>
  decided.get()?.tableId === tableId && toast(verdict(decided.get()));

function PlayAnother({ gameType, class: style }) {
  function ask() {
    go("/queue");
    return joinAgain(gameType);
  }
  return html`<button class=${style} onClick=${attempt(ask)}>Find another game</button>`;
}

function Idle({ table }) {
  const { view, call, controlled } = table;
  const { status, freezeout } = controlled.competition ?? {};
  if (!table.chips) return html`<${Waiting} table=${table} />`;
  const place = view.places[view.mySeat];
  if (place?.sittingOut) {
    return html`<${Status}>You are sitting out, and still pay the blinds.<//>
      <button class="go" onClick=${attempt(() => call("sit-in"))}>I am back</button>`;
  }
  if (view.pot > 0 && !view.result) {
    if (place && !place.dealtIn) return html`<${Status}>You are in from the next deal.<//>`;
    return html`<${Waiting} table=${table} />`;
  }
  const holdUp =
    (status === "paused" && "The organiser has paused play.") ||
    (freezeout?.current?.isBreak && "Play goes on after the break.") ||
    (freezeout?.handForHand && "Hand for hand: the next deal waits for every table.");
  return html`<${Status}>${holdUp || (status === "running" && "The next deal is coming.")}<//>`;
}

function GameOver({ table: { id, view, controlled } }) {
  const { competition } = controlled;
  const played = view.mySeat !== null;
  const isLast = competition?.status === "finished";
  const outlook =
    competition?.roundRobin &&
    competition.me &&
    (isLast ? placing(competition.me) : "You are taken to your next game when it starts.");
  const told = useVerdict(id) || "The game is over.";
  return html`<${Status}>${[told, played && outlook].filter(Boolean).join(" ")}<//>
    ${competition && html`<button class="go" onClick=${() => go(homeOf(competition.competitionId))}>See the standings</button>`}
    ${played && !view.table.competitionId && html`<${PlayAnother} gameType=${view.gameType} class="go" />`}`;
}

function Summary({ table: { id, view, call, controlled } }) {
  const { competition } = controlled;
  const move = lastMove.use();
  if (!competition) return null;
  const { freezeout, me, standings } = competition;
  const place = freezeout && view.places[view.mySeat];
  return html`<section class="panel stack" aria-label="Competition">
    ${move?.tableId === id && html`<p class="hint">${move.why}</p>`}
    ${
      freezeout?.next &&
      html`<p class="hint">
        ${`Next: ${blindsOf(freezeout.next)}. Average stack: ${number(freezeout.averageStack)}.`}
      </p>`
    }
    <${Standings}
      competition=${competition}
      rows=${standings.slice(0, ROWS_BESIDE_TABLE)}
      own=${me}
      brief
    />
    <div class="row">
      <a class="button small" href=${href(homeOf(competition.competitionId))}>See all</a>
      ${place && !place.sittingOut && html`<button class="small" onClick=${attempt(() => call("sit-out"))}>Sit out</button>`}
    </div>
  </section>`;
}

function EmptySeat({ table, seat }) {
  const { competition, call } = table.controlled;
  const { league, me } = competition ?? {};
  const maySit = league && me && !me.out && !me.tableId;
  const sit = () => call("play", { tableId: table.id, seat });
  return html`<div class="plate vacant">
    <p>${seatLabel(seat)}</p>
    ${maySit && html`<button class="small" onClick=${attempt(sit)}>Sit here</button>`}
  </div>`;
}

function LeagueRoom({ table }) {
  const { id, view, seats, controlled } = table;
  const missing = seats.filter(({ occupant }) => !occupant).length;
  const mayFill = view.mySeat !== null && playersOf(view).length > 1;
  const fill = () => controlled.call("play", { tableId: id, bots: true });
  const draw = (seat) => html`<${Plate} table=${table} seat=${seat}>${seatLabel(seat)}<//>`;
  return html`<${Ring} table=${table} wide draw=${draw}>
      <h2>Waiting for ${count(missing, "player")}</h2>
      <p class="aside">${table.game.lineUp?.(table)}</p>
    <//>
    <${Dock} table=${table}>
      <${Status}>Members find this table on the league’s page. The game starts when it is full.<//>
      ${mayFill && html`<button onClick=${attempt(fill)}>Fill with bots</button>`}
    <//>`;
}

function Exit({ tableId, feed }) {
  const view = feed.latest;
  const { competitionId, status } = view.table;
  // A tournament's seat is kept until its chips are gone.
  const mayLeave = view.mySeat === null ? !competitionId : status !== "active";
  const forfeits = view.mySeat !== null && isMatchOn(view);
  async function leave() {
    await feed.leave();
    if (forfeits) tellVerdict(tableId);
    go(competitionId ? homeOf(competitionId) : "/");
  }
  if (!mayLeave)
    return html`<a class="button small" href=${href(homeOf(competitionId))}>Standings</a>`;
  return html`<${ConfirmButton}
    class="small"
    text=${forfeits ? "Forfeit" : "Leave table"}
    warning=${forfeits && "You lose this game, and leave the table."}
    onConfirm=${leave}
  />`;
}

function Facts({ table }) {
  const { view, game, controlled } = table;
  const { competition } = controlled;
  const { freezeout, me, league } = competition ?? {};
  // A match for points has no stake.
  const { minBuyIn, ...settings } = view.table.settings;
  if (!freezeout?.current) {
    const stage = competition ? !league && stageOf(competition) : label(view.gameType);
    return [stage, ...(game.terms?.(table) ?? []), ...terms(settings)].filter(Boolean).join(" · ");
  }
  const field = number(freezeout.remaining);
  const standing = me && !me.out ? `${ordinal(me.place)} of ${field}` : `${field} left`;
  return html`${`${stageOf(competition)} · `}
    <${Countdown} competition=${competition} seconds=${freezeout.secondsLeft} />
    ${` · ${blindsOf(settings)} · ${standing}`}`;
}

/** A hook: the standings wait for the felt, so that they do not give a showdown away. */
function useUnspoiled(competition, { view, latest, chips }) {
  const shown = useRef();
  const isBehind = chips && view !== latest && !view.result;
  if (!isBehind || !shown.current) shown.current = competition;
  if (!competition?.freezeout) return competition;
  if (competition.status === "finished") return shown.current;
  const {
    me,
    standings,
    freezeout: { remaining },
  } = shown.current;
  return { ...competition, me, standings, freezeout: { ...competition.freezeout, remaining } };
}

export function ControlledTable({ table: plain, feed }) {
  const { id, view } = plain;
  const { competitionId, status } = view.table;
  const { competition: newest, call } = useCompetition(competitionId);
  const competition = useUnspoiled(newest, plain);
  const isSeated = view.mySeat !== null;
  useEffect(() => {
    if (isSeated) noteSeatShown({ competitionId, tableId: id });
    // After a reload, the player may be watching the table that they were moved from.
    else if (competitionId) lookForSeat(competitionId);
  }, [isSeated]);
  const table = { ...plain, controlled: { competition, call, Idle, GameOver, EmptySeat, Summary } };
  return html`<${Layout}
    table=${table}
    Board=${status === "waiting" ? LeagueRoom : table.game.Board}
    facts=${html`<${Facts} table=${table} />`}
    exits=${html`<${Exit} tableId=${id} feed=${feed} />`}
  />`;
}

/** Stands in for a table at which the player no longer is. */
export function Departed({ tableId, competitionId, gameType }) {
  const told = useVerdict(tableId);
  useEffect(() => {
    if (!competitionId) return;
    let isShown = true;
    lookForSeat(competitionId).then(() => {
      if (!isShown || summons.get()) return;
      tellVerdict(tableId);
      go(homeOf(competitionId), { replace: true });
    });
    return () => (isShown = false);
  }, []);
  if (competitionId) return html`<main><${Pending} /></main>`;
  return html`<${Sheet} title="The game is over">
    <p class="muted">${told || "This table has closed."}</p>
    ${gameType && html`<${PlayAnother} gameType=${gameType} class="primary" />`}
    <a class="button" href=${href("/")}>Go to the lobby</a>
  <//>`;
}
