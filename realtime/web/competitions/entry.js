// The viewer's own part in a competition: entering, where they stand, and withdrawing.

import { OwnName, takeName } from "../pages/own-name.js";
import { go, href } from "../state/route.js";
import { ConfirmButton } from "../ui/confirm.js";
import { Field, Form, useTask } from "../ui/form.js";
import { html } from "../ui/html.js";
import { attempt } from "../ui/toasts.js";
import { count, isServersBot } from "../ui/words.js";
import { tokenOf } from "./link.js";
import { isOver, ordinal, placing } from "./words.js";

/** Sits down at a league's table, or at a new one. */
export const playInLeague = async (call, request) =>
  go(`/table/${(await call("play", request)).tableId}`);

function Enter({ live: { competition, call }, me }) {
  const { competitionId, buyIn, league, visibility, isOrganiser, organiser } = competition;
  const token = tokenOf(competitionId);
  const task = useTask(async ({ username }) => {
    await takeName(me, username);
    await call("enter", { token });
  });
  if (visibility === "private" && !token && !isOrganiser)
    return html`<p>${`To enter, ask ${organiser.username} for the link.`}</p>`;
  const submit = league ? "Join the league" : buyIn ? `Enter for ${count(buyIn, "chip")}` : "Enter";
  return html`<${Form} task=${task} submit=${submit}>
    <${OwnName} me=${me} />
    ${buyIn > 0 && html`<p class="hint">The buy-in comes from your wallet, and all of it is paid out as prizes.</p>`}
  <//>`;
}

function Partner({ live: { competition, call } }) {
  const { me, standings, competitionId } = competition;
  const others = standings.filter((row) => !isServersBot(row) && row.playerId !== me.playerId);
  const chosen = others.find((row) => row.playerId === me.partnerId);
  const choose = ({ target }) =>
    call("enter", { token: tokenOf(competitionId), partnerId: target.value || undefined });
  return html`<${Field}
    label="Your partner"
    options=${[["", "Drawn by lot"], ...others.map((row) => [row.playerId, row.username])]}
    value=${chosen?.playerId ?? ""}
    hint=${chosen && chosen.partnerId !== me.playerId && `${chosen.username} must choose you too.`}
    onChange=${attempt(choose)}
  />`;
}

function situation({ status, me, freezeout, roundRobin, league, buyIn }) {
  if (status === "cancelled") return "It was called off.";
  if (status === "finished") return placing(me);
  if (status === "open")
    return "You are in. Keep Tableside open, and you are taken to your table when play starts.";
  if (me.out && !freezeout) return "You have withdrawn.";
  if (me.out)
    return `You are out, in ${ordinal(me.place)} place.${buyIn ? " Prizes are paid at the end." : ""}`;
  if (me.tableId) return "You have a seat.";
  if (league)
    return status === "paused"
      ? "No game can start during the pause."
      : "Open a table, or sit at one that is waiting.";
  if (roundRobin?.byes.includes(me.playerId))
    return "You have a bye this round. You are taken to your next game when it starts.";
  return "You are taken to your next table when it is ready.";
}

function Entered({ live }) {
  const { competition, call } = live;
  const { status, me, freezeout, roundRobin, league } = competition;
  const isIn = !isOver(competition) && !me.out;
  const cost = league
    ? "Your results stay, and you can join again."
    : "You cannot come back, and nor can a fixed partner.";
  return html`<p role="status">${situation(competition)}</p>
    ${status === "open" && roundRobin?.partners === "fixed" && html`<${Partner} live=${live} />`}
    ${
      isIn &&
      html`<div class="row">
        ${me.tableId && html`<a class="button primary" href=${href(`/table/${me.tableId}`)}>Go to your table</a>`}
        ${league && !me.tableId && status === "running" && html`<button class="primary" onClick=${attempt(() => playInLeague(call))}>Open a table</button>`}
        ${
          (status === "open" || !freezeout) &&
          html`<${ConfirmButton}
            text="Withdraw"
            warning=${status !== "open" && `A game that you are playing is lost. ${cost}`}
            onConfirm=${() => call("withdraw")}
          />`
        }
      </div>`
    }`;
}

export function Entry({ live, me }) {
  const { me: own, entryOpen, league } = live.competition;
  const mayEnter = entryOpen && (!own || (league && own.out));
  if (!own && isOver(live.competition)) return null;
  return html`<section class="panel stack" aria-label="Your entry">
    ${mayEnter && html`<${Enter} live=${live} me=${me} />`}
    ${!mayEnter && (own ? html`<${Entered} live=${live} />` : html`<p>Entry is closed, but you can watch.</p>`)}
  </section>`;
}
