// The screen of one table. Its parts all take the `table` object that is made here.

import { engagement, shownSeatAt } from "../competitions/summons.js";
import { useGame } from "../games/index.js";
import { post } from "../net/api.js";
import { useRemote } from "../net/remote.js";
import { seatList, seatsForGuests } from "../net/tables.js";
import { noteLedger, useLedgers } from "../state/ledgers.js";
import { go } from "../state/route.js";
import { html, useEffect, useState } from "../ui/html.js";
import { lazy, Notice, Pending, useTitle } from "../ui/screen.js";
import { count, playerLabel, tableTitle, terms } from "../ui/words.js";
import { useTurnCall, useWakeLock } from "./attention.js";
import { BuyIn } from "./buy-in.js";
import { useFeed } from "./feed.js";
import { PastHandFiles } from "./hand-files.js";
import { useHostDialog } from "./host-buttons.js";
import { Layout } from "./layout.js";
import { Leave } from "./leave.js";
import { isHosted, occupantsOf, otherPlayers } from "./standing.js";
import { WaitingRoom } from "./waiting.js";

const LedgerPage = lazy(() => import("../ledger/ledger.js"), "LedgerPage");
const ControlledTable = lazy(() => import("../competitions/table.js"), "ControlledTable");
const Departed = lazy(() => import("../competitions/table.js"), "Departed");

/** A hook: keeps the player from being taken elsewhere while they play here, unless with bots. */
function useEngagement({ view, gone }) {
  const isPlaying = view && !gone && view.mySeat !== null && !view.table.finished;
  const isEngaged = Boolean(isPlaying && (!isHosted(view) || otherPlayers(view).length));
  useEffect(() => {
    if (!isEngaged) return;
    engagement.set(view.table);
    return () => engagement.set(null);
  }, [isEngaged]);
}

/** A hook: whether the player has had chips at this table with another person. */
function useOwnLedger(tableId, me, view) {
  const inCompany = view?.table.chips && view.mySeat !== null && otherPlayers(view).length > 0;
  useEffect(() => {
    if (inCompany) noteLedger({ playerId: me.playerId, tableId, title: tableTitle(view) });
  }, [inCompany]);
  return useLedgers(me).some((ledger) => ledger.tableId === tableId);
}

export function TablePage({ id, me, query }) {
  const { feed, prompt } = useFeed(id);
  const { data: offered, ...asking } = useRemote("/games");
  const [buying, setBuying] = useState();
  useEffect(() => {
    if (!query.has("invited")) return;
    setBuying({ invited: true });
    go(`/table/${id}`, { replace: true });
  }, [query]);
  const { view, gone } = feed;
  const game = useGame(view?.gameType);
  useTitle(
    gone ? "Away from the table" : view && `${prompt ? "Your turn · " : ""}${tableTitle(view)}`,
  );
  useTurnCall(gone ? undefined : prompt?.turn, view && tableTitle(view));
  useWakeLock(Boolean(view && !gone));
  const hostDialog = useHostDialog();
  const hasLedger = useOwnLedger(id, me, view);
  useEngagement(feed);
  if (gone && feed.leaving) return null;
  const controlled = view ? !isHosted(view) && view.table : shownSeatAt(id);
  if (gone && controlled) {
    const { competitionId } = controlled;
    return html`<${Departed}
      tableId=${id}
      competitionId=${competitionId}
      gameType=${view?.gameType}
    />`;
  }
  if (gone && hasLedger) return html`<${LedgerPage} id=${id} me=${me} farewell=${gone} />`;
  if (gone) {
    const files = feed.hasEnded && html`<${PastHandFiles} tableId=${id} />`;
    return html`<${Notice} title="Away from the table" offer=${files}>${gone}<//>`;
  }
  if (!game || !offered) return html`<main><${Pending} ...${asking} /></main>`;

  const occupants = occupantsOf(view);
  const name = (seat) => playerLabel(seat, occupants[seat] ?? feed.occupants[seat]);
  const seats = seatList(occupants);
  const chips = view.table.status === "active";
  const table = {
    id,
    me,
    view,
    latest: feed.latest,
    prompt,
    game,
    act: feed.act,
    say: feed.say,
    leavers: feed.leavers,
    keepOut: (playerId) => feed.keepOut(playerId).finally(feed.catchUp),
    info: offered.games.find(({ name }) => name === view.gameType),
    chips,
    seats,
    name,
    news: feed.events
      .map((event) =>
        game.narrate(
          event,
          name,
          seats.map(({ seat }) => seat),
          chips,
        ),
      )
      .filter(Boolean),
    // What the player has just asked for must not wait behind the bots' moves.
    call: (action, body) => post(`/tables/${id}/${action}`, body).finally(feed.catchUp),
    open: hostDialog.open,
    buyIn: (seat) => setBuying({ seat }),
  };
  if (controlled) return html`<${ControlledTable} table=${table} feed=${feed} />`;
  const Board = view.table.status === "waiting" ? WaitingRoom : game.Board;
  const watchers = view.observers.length > 0 && `${count(view.observers.length, "spectator")}`;
  const facts = [...(game.terms?.(table) ?? []), ...terms(view.table.settings), watchers];

  return html`<${Layout}
    table=${table}
    Board=${Board}
    facts=${facts.filter(Boolean).join(" · ")}
    exits=${html`<${Leave} feed=${feed} />`}
  >
    ${hostDialog.draw(table)}
    ${
      buying &&
      html`<${BuyIn}
        tableId=${id}
        settings=${view.table.settings}
        seat=${buying.seat}
        seated=${view.mySeat !== null}
        fromBot=${buying.invited && seatsForGuests(occupants).length > 0}
        onClose=${() => setBuying(null)}
        onDone=${() => {
          setBuying(null);
          feed.catchUp();
        }}
      />`
    }
  <//>`;
}
