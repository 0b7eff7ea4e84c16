// Takes a player to the seats that competitions and the queue give them, from any screen.

import { connection, get, listen, whenOpen } from "../net/api.js";
import { go, route } from "../state/route.js";
import { html, useEffect, useState } from "../ui/html.js";
import { attempt, toast } from "../ui/toasts.js";
import { count, label } from "../ui/words.js";
import { decided, engagement, lastMove, lookForSeat, noteSeatShown, summons } from "./summons.js";
import {
  isWaiting,
  joinQueue,
  keepTicket,
  leaveQueue,
  refreshTicket,
  takeBots,
  ticket,
} from "./ticket.js";
import { isOver, placing } from "./words.js";

const MOVES = {
  balance: "You were moved here to keep the tables even.",
  table_broken: "Your table has closed, so you were moved here.",
};
const REASONS = {
  ...MOVES,
  start: "Play has started. This is your table.",
  late_entry: "You are in. This is your table.",
  round: "A new round has started. This is your table.",
  matched: "Your game is ready.",
};
const UNHEARD_REASON = "You were given this seat while you were away.";

function carry(seat) {
  summons.set(null);
  noteSeatShown(seat);
  const { screen, id } = route.get();
  if (screen === "table" && id === seat.tableId) return;
  go(`/table/${seat.tableId}`, { replace: screen === "table" });
  const why = seat.reason ? REASONS[seat.reason] : UNHEARD_REASON;
  if (why) toast(why);
  if (seat.reason in MOVES) lastMove.set({ tableId: seat.tableId, why });
}

async function lookForAllSeats() {
  lookForSeat(null);
  const { competitions = [] } = await get("/competitions?mine=true").catch(() => ({}));
  for (const competition of competitions) {
    if (competition.status !== "open" && !isOver(competition))
      await lookForSeat(competition.competitionId);
  }
}

function attend(setInvite) {
  const dismiss = ({ competitionId }) =>
    summons.get()?.competitionId === competitionId && summons.set(null);
  // A table shows its last hand first, and the competition's page says it all itself.
  const tell = ({ competitionId }, text) => {
    const isThere = [route.get().id, engagement.get()?.competitionId].includes(competitionId);
    if (!isThere) toast(text);
  };
  let wasLost = false;
  const stops = [
    listen({
      SEATED(seat) {
        if (!seat.competitionId) keepTicket({ status: "matched", tableId: seat.tableId });
        setInvite(null);
        summons.set(seat);
      },
      PLACED(news) {
        dismiss(news);
        tell(news, placing(news));
      },
      GAME_DECIDED(news) {
        dismiss(news);
        decided.set(news);
        if (ticket.get()?.tableId === news.tableId) ticket.set(null);
      },
      COMPETITION_CANCELLED(news) {
        dismiss(news);
        const refund = news.refund
          ? ` ${count(news.refund, "chip")} went back to your wallet.`
          : "";
        tell(news, `A competition that you entered was cancelled.${refund}`);
      },
      QUEUE: keepTicket,
      QUEUE_INVITE: setInvite,
    }),
    whenOpen(refreshTicket),
    connection.watch((state) => {
      if (state === "open" && wasLost) lookForAllSeats();
      wasLost = state === "lost";
    }),
  ];
  return () => {
    stops.forEach((stop) => stop());
    summons.set(null);
    ticket.set(null);
  };
}

const Strip = ({ text, children }) =>
  html`<div class="request">
    <p class="grow">${text}</p>
    ${children}
  </div>`;

const Action = ({ text, task, primary }) =>
  html`<button class=${primary ? "small primary" : "small"} onClick=${attempt(task)}>
    ${text}
  </button>`;

function QueueInvite({ invite: { gameType, playerId, username }, onDone }) {
  async function accept() {
    await joinQueue(gameType, playerId);
    onDone();
  }
  return html`<${Strip} text=${`${username} asks you to be their partner at ${label(gameType)}.`}>
    <${Action} text="Accept" primary task=${accept} />
    <${Action} text="Decline" task=${onDone} />
  <//>`;
}

export function Usher() {
  const [invite, setInvite] = useState();
  useEffect(() => attend(setInvite), []);
  const [seat, busyAt, held, { screen }] = [summons, engagement, ticket, route].map((one) =>
    one.use(),
  );
  // A shared screen must never show its owner's cards.
  const isShared = screen === "screen";
  useEffect(() => {
    if (seat && !isShared && (!busyAt || route.get().id === seat.tableId)) carry(seat);
  }, [seat, busyAt, isShared]);
  if (isShared) return null;

  const isElsewhere =
    seat && busyAt && (!seat.competitionId || busyAt.competitionId !== seat.competitionId);
  return html`<section data-keep-clear class="inbox" aria-label="Games to come" aria-live="polite">
    ${
      isElsewhere &&
      html`<${Strip} text="Play has started for you at another table.">
        <${Action} text="Go there" primary task=${() => carry(seat)} />
      <//>`
    }
    ${
      isWaiting(held) &&
      screen !== "queue" &&
      html`<${Strip} text=${`Looking for a game of ${label(held.gameType)}…`}>
        ${held.botsOffered && html`<${Action} text="Play bots" primary task=${takeBots} />`}
        <${Action} text="Stop" task=${leaveQueue} />
      <//>`
    }
    ${invite && html`<${QueueInvite} invite=${invite} onDone=${() => setInvite(null)} />`}
  </section>`;
}
