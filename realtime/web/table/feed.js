// One table, followed over the socket.

import { gameOf } from "../games/index.js";
import { post } from "../net/api.js";
import { connection, listen, send, whenOpen } from "../net/socket.js";
import { useEffect, useMemo, useReducer } from "../ui/html.js";
import { toast } from "../ui/toasts.js";
import { farewell } from "./farewell.js";
import { pacer } from "./pacer.js";
import { closesOnLeaving, departureOf, isMe, occupantsOf, otherPlayers } from "./standing.js";
import { talkAt } from "./talk.js";

const THINKING_MS = 650;
// Among people the next deal waits for ten seconds at most, and the result must be seen before it.
const RESULT_WITHIN_MS = 5_000;

function follow(tableId, changed) {
  // `view` and `events` are what is on show, which may be some moves behind `latest`.
  // `occupants` keeps who last held each seat, since a result may name somebody who has gone.
  const feed = { view: null, events: [], latest: null, occupants: {}, answer: null, gone: null };
  const set = (changes) => changed(Object.assign(feed, changes));
  const call = (action, body) => post(`/tables/${tableId}/${action}`, body);
  const scenes = pacer(show, rested);
  const talk = talkAt(tableId);
  const join = () => send("JOIN", { tableId, views: true, paced: true, since: talk.rejoin() });
  let arrived = false;
  let holdsUpDeal = false;
  let paused = false;
  let parting;
  // What the player had at the table when last seated there, as `{chips, atStake}`.
  let stakes;

  function show({ view, events = [] }) {
    const held = Object.entries(occupantsOf(view)).filter(([, occupant]) => occupant);
    set({ view, events, occupants: { ...feed.occupants, ...Object.fromEntries(held) } });
  }

  /** All that has come has been on show for its time. */
  function rested() {
    if (parting) return set({ gone: farewell(parting, stakes) });
    if (!holdsUpDeal || paused) return;
    holdsUpDeal = false;
    send("READY", { tableId });
  }

  /** Somebody who goes as a pot is won sees who won it first. */
  function part(why) {
    parting ??= why;
    if (!stakes || stakes.atStake || feed.leaving) scenes.skip();
    else scenes.add([]);
  }

  function followChips(before, view) {
    stakes = view.table.onLeaving ?? before.table.onLeaving;
    holdsUpDeal ||= view.table.hands > before.table.hands || Boolean(view.result && !before.result);
    // A stack on show must not be larger than what its owner could leave with.
    if (view.table.onLeaving?.atStake && !before.table.onLeaving?.atStake) scenes.skip();
  }

  const handlers = {
    SNAPSHOT({ view, missed = [] }) {
      stakes = view.table.onLeaving;
      talk.hear(missed, feed.latest ?? view, view);
      scenes.skip();
      set({ latest: view, gone: null });
      holdsUpDeal = view.table.status === "active";
      scenes.add([{ view }]);
      // A move that was lost with the connection is still wanted.
      if (feed.answer && feed.answer.turn === view.prompt?.turn) send("ACT", feed.answer);
    },
    UPDATE({ view, events }) {
      if (!view || !feed.latest || parting) return;
      const before = feed.latest;
      talk.hear(events, before, view);
      if (view.table.status === "active") followChips(before, view);
      set({ latest: view });
      const [first, ...rest] = gameOf(view.gameType).scenes(view, events, before);
      const lead = botMoved(before, events) ? THINKING_MS : 0;
      const within = holdsUpDeal && otherPlayers(view).length ? RESULT_WITHIN_MS : undefined;
      scenes.add([{ lead, events, ...first }, ...rest], within);
      // A host with no seat is not put out of the room.
      if (view.mySeat === null && departureOf(before, before.mySeat) === "after_hand") {
        part({ reason: "left" });
        if (closesOnLeaving(view)) call("terminate").catch(() => {});
      }
    },
    JOIN_DENIED(why) {
      // Play may have gone on since.
      stakes = null;
      if (why.reason !== "not_seated_or_observing" || arrived || feed.latest) return part(why);
      arrived = true;
      call("arrive").then(join, (error) => set({ gone: error.message }));
    },
    LEFT: (why) => why.reason && part(why),
    ERROR({ turn, code, error }) {
      if (turn === undefined) talk.refused();
      set(turn === undefined ? {} : { answer: null });
      if (code !== "STALE_TURN") toast(error);
    },
  };

  const isObserving = () => feed.latest?.observers.some(isMe);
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
  feed.leave = async (terms) => {
    feed.leaving = true;
    try {
      if (closesOnLeaving(feed.latest)) await call("terminate");
      else if (feed.latest.mySeat !== null || isObserving()) await call("leave", terms);
    } catch (error) {
      set({ leaving: false });
      throw error;
    }
  };
  feed.leaveAfterHand = () => call("leave", { afterHand: true }).then(scenes.skip);
  /** Shows the present, and keeps the next deal waiting until the function it gives is called. */
  feed.pause = () => {
    paused = true;
    scenes.skip();
    return () => {
      paused = false;
      scenes.add([]);
    };
  };
  feed.catchUp = scenes.skip;
  feed.start = () => {
    const ours = ([type, handler]) => [
      type,
      (payload) => payload.tableId === tableId && handler(payload),
    ];
    const stops = [
      listen(Object.fromEntries(Object.entries(handlers).map(ours))),
      whenOpen(() => parting || feed.gone || join()),
      scenes.stop,
    ];
    return () => {
      stops.forEach((stop) => stop());
      send("LEAVE", { tableId });
      // Places for spectators are few, so one who walks away gives theirs up.
      if (isObserving() && !feed.latest.isHost && !parting && !feed.leaving)
        call("leave").catch(() => {});
    };
  };
  return feed;
}

/** Whether a bot was due, and nobody else, so that the change is likely to be its move. */
function botMoved(before, events) {
  const due = before.table.toAct;
  const byServer = ({ seat }) =>
    occupantsOf(before)[seat]?.isBot || before.table.standIns.includes(seat);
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
