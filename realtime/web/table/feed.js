// One table, followed over the socket.

import { gameOf } from "../games/index.js";
import { post, session } from "../net/api.js";
import { connection, listen, send, whenOpen } from "../net/socket.js";
import { useEffect, useMemo, useReducer } from "../ui/html.js";
import { toast } from "../ui/toasts.js";
import { occupantsOf } from "./announcements.js";
import { pacer } from "./pacer.js";
import { talkAt } from "./talk.js";

const THINKING_MS = 650;
const ENDED = "The table has ended. Any chips are back in their wallets.";
const REASONS = {
  ended: ENDED,
  table_not_found: ENDED,
  kicked: "The host has removed you from this table.",
  set_aside: "The server has paused this table after a fault. Its operator can bring it back.",
  error: "The server cannot show this table now. Try again later.",
};

function follow(tableId, changed) {
  // `view` and `events` are what is on show, which may be some moves behind `latest`.
  const feed = { view: null, events: [], latest: null, answer: null, gone: null };
  const set = (changes) => changed(Object.assign(feed, changes));
  const scenes = pacer(({ view, events = [] }) => set({ view, events }));
  const talk = talkAt(tableId);
  const end = (reason) => set({ gone: REASONS[reason] ?? "You have left this table." });
  let arrived = false;
  let resuming = false;

  // Views start from a snapshot, so the events that were missed are asked for first.
  function join() {
    const since = talk.rejoin();
    resuming = since !== undefined;
    send("JOIN", resuming ? { tableId, batch: true, since } : { tableId, views: true });
  }

  const handlers = {
    JOINED() {
      if (resuming) send("JOIN", { tableId, views: true });
      resuming = false;
    },
    SNAPSHOT({ view }) {
      talk.caughtUp(feed.latest, view);
      scenes.skip();
      set({ view, events: [], latest: view, gone: null });
      // A move that was lost with the connection is still wanted.
      if (feed.answer && feed.answer.turn === view.prompt?.turn) send("ACT", feed.answer);
    },
    UPDATE({ seq, view, events }) {
      talk.hear(seq, events);
      if (!view || !feed.latest) return;
      const before = feed.latest;
      talk.caughtUp(before, view);
      set({ latest: view });
      const [first, ...rest] = gameOf(view.gameType).scenes?.(view, events, before) ?? [{ view }];
      scenes.add([{ lead: botMoved(before, events) ? THINKING_MS : 0, events, ...first }, ...rest]);
    },
    JOIN_DENIED({ reason }) {
      if (reason !== "not_seated_or_observing" || arrived || feed.latest) return end(reason);
      arrived = true;
      post(`/tables/${tableId}/arrive`).then(join, (error) => set({ gone: error.message }));
    },
    LEFT: ({ reason }) => reason && end(reason),
    ERROR({ turn, code, error }) {
      if (turn === undefined) talk.refused();
      set(turn === undefined ? {} : { answer: null });
      if (code !== "STALE_TURN") toast(error);
    },
  };

  feed.act = (action) => {
    const turn = feed.view.prompt?.turn;
    if (turn === undefined || turn === feed.answer?.turn) return;
    set({ answer: { tableId, turn, action } });
    send("ACT", feed.answer);
  };
  feed.say = (text) => {
    talk.say(text);
    changed();
  };
  feed.isObserving = () =>
    feed.latest?.observers.some(({ playerId }) => playerId === session.get()?.playerId);
  feed.leave = (how = "leave") => {
    feed.leaving = true;
    return post(`/tables/${tableId}/${how}`).catch((error) => {
      set({ leaving: false });
      throw error;
    });
  };
  feed.catchUp = scenes.skip;
  feed.start = () => {
    const ours = ([type, handler]) => [
      type,
      (payload) => payload.tableId === tableId && handler(payload),
    ];
    const stops = [
      listen(Object.fromEntries(Object.entries(handlers).map(ours))),
      whenOpen(() => feed.gone || join()),
      scenes.skip,
    ];
    return () => {
      stops.forEach((stop) => stop());
      send("LEAVE", { tableId });
      // Places for spectators are few, so one who walks away gives theirs up.
      if (feed.isObserving() && !feed.latest.isHost && !feed.gone && !feed.leaving)
        feed.leave().catch(() => {});
    };
  };
  return feed;
}

/** Whether a bot was due, and nobody else, so that the change is likely to be its move. */
function botMoved(before, events) {
  const seats = occupantsOf(before);
  const due = before.table.toAct;
  const byServer = ({ seat }) => seats[seat]?.isBot || before.table.away.includes(seat);
  return due.length > 0 && due.every(byServer) && events[0]?.type !== "CHAT";
}

/** A hook: the table as it is shown, with `prompt` set only while it can be answered. */
export function useFeed(tableId) {
  const [, changed] = useReducer((count) => count + 1, 0);
  const feed = useMemo(() => follow(tableId, changed), [tableId]);
  useEffect(feed.start, [feed]);
  const shown = feed.view?.prompt;
  const open = shown && shown.turn === feed.latest.prompt?.turn && shown.turn !== feed.answer?.turn;
  const online = connection.use() === "open";
  return { feed, prompt: open && online ? shown : null };
}
