// The screen of one table. Its parts all take the `table` object that is made here.

import { gameOf } from "../games/index.js";
import { post } from "../net/api.js";
import { useRemote } from "../net/remote.js";
import { seatList } from "../net/tables.js";
import { go } from "../state/route.js";
import { ConfirmButton } from "../ui/confirm.js";
import { html, useState } from "../ui/html.js";
import { Notice, Pending, useTitle } from "../ui/screen.js";
import { count, playerLabel, tableTitle, terms } from "../ui/words.js";
import { occupantsOf } from "./announcements.js";
import { BuyIn } from "./buy-in.js";
import { useFeed } from "./feed.js";
import { Side } from "./side.js";
import { WaitingRoom } from "./waiting.js";

function Leave({ table, feed }) {
  // What is on show may be some seconds old, and somebody may have come since.
  const view = feed.latest;
  const isOther = (person) => person && !person.isBot && person.playerId !== table.me.playerId;
  const seated = view.mySeat !== null;
  const others = Object.values(view.playerNames ?? view.seats).some(isOther);
  const alone = !others && !view.observers.some(isOther);
  const staked = table.chips && view.places?.[view.mySeat]?.dealtIn && view.pot > 0;
  // Nobody else could find this table again, so it would only clutter its host's list.
  const closes = table.chips && view.isHost && view.table.visibility === "private" && alone;
  async function leave() {
    if (closes) await feed.leave("terminate");
    else if (seated || feed.isObserving()) await feed.leave();
    go("/");
  }
  let warning;
  if (closes) {
    warning = "Nobody else is here, so the table closes.";
    if (seated) warning += " Your chips go back to your wallet, with any that you have in the pot.";
  } else if (staked) {
    warning = "You give up what you have in the pot. The rest goes back to your wallet.";
  } else if (seated && view.table.status === "playing" && !view.table.finished) {
    warning = others ? "A bot takes your seat for the rest of the game." : "This ends the game.";
  }
  return html`<${ConfirmButton}
    class="small"
    text="Leave table"
    warning=${warning}
    onConfirm=${leave}
  />`;
}

export function TablePage({ id, me }) {
  const { feed, prompt } = useFeed(id);
  const { data: offered, ...asking } = useRemote("/games");
  const [buying, setBuying] = useState();
  const { view, gone } = feed;
  useTitle(
    gone ? "Away from the table" : view && `${prompt ? "Your turn · " : ""}${tableTitle(view)}`,
  );
  if (gone) return feed.leaving ? null : html`<${Notice} title="Away from the table">${gone}<//>`;
  if (!view || !offered) return html`<main><${Pending} ...${asking} /></main>`;

  const game = gameOf(view.gameType);
  const occupants = occupantsOf(view);
  const name = (seat) => playerLabel(seat, occupants[seat]);
  const seats = seatList(occupants);
  const table = {
    id,
    me,
    view,
    prompt,
    game,
    act: feed.act,
    say: feed.say,
    info: offered.games.find(({ name }) => name === view.gameType),
    chips: view.table.status === "active",
    seats,
    name,
    news: feed.events
      .map((event) =>
        game.narrate(
          event,
          name,
          seats.map(({ seat }) => seat),
        ),
      )
      .filter(Boolean),
    // What the player has just asked for must not wait behind the bots' moves.
    call: (action, body) => post(`/tables/${id}/${action}`, body).finally(feed.catchUp),
    buyIn: (seat, stack) => setBuying({ seat, stack }),
  };
  const Board = view.table.status === "waiting" ? WaitingRoom : game.Board;
  const watchers = view.observers.length > 0 && `${count(view.observers.length, "spectator")}`;

  return html`<main class="table-page">
    <div class="stage">
      <div class="table-head">
        <div class="table-title grow">
          <h1 class="clip">${tableTitle(view)}</h1>
          <p class="hint">
            ${[...terms(view.table.settings), watchers].filter(Boolean).join(" · ")}
          </p>
        </div>
        <${Leave} table=${table} feed=${feed} />
      </div>
      <div class="felt ${view.gameType}-felt"><${Board} table=${table} /></div>
      <p class="unseen" aria-live="polite">${table.news.join(" ")}</p>
    </div>
    <${Side} table=${table} />
    ${
      buying &&
      html`<${BuyIn}
        tableId=${id}
        settings=${view.table.settings}
        ...${buying}
        onClose=${() => setBuying(null)}
        onDone=${() => {
          setBuying(null);
          feed.catchUp();
        }}
      />`
    }
  </main>`;
}
