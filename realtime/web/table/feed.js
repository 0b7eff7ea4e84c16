// One table as the page shows it: at a pace that a person can follow.

import { gameOf } from "../games/index.js";
import { client, connection, post, whenOpen } from "../net/api.js";
import { useEffect, useMemo, useReducer } from "../ui/html.js";
import { toast } from "../ui/toasts.js";
import { isServersBot } from "../ui/words.js";
import { noteTimeBanks } from "./clock.js";
import { farewell } from "./farewell.js";
import { pacer } from "./pacer.js";
import {
  closesOnLeaving,
  departureOf,
  isHosted,
  isMe,
  leaversBy,
  occupantsOf,
  otherPlayers,
} from "./standing.js";
import { talkAt } from "./talk.js";

const THINKING_MS = 650;
// Among people the next deal waits for ten seconds at most, and the result must be seen before it.
const RESULT_WITHIN_MS = 5_000;
const DENIALS = ["table_not_found", "not_seated_or_observing", "error"];

function follow(tableId, changed) {
  // `view` and `events` are what is on show, which may be some moves behind `latest`.
  // `occupants` keeps who last held each seat, since a result may name somebody who has gone.
  // `leavers` are the latest people to have gone, whom a host may yet want to keep out.
  const feed = { view: null, events: [], latest: null, occupants: {}, leavers: [], gone: null };
  const set = (changes) => changed(Object.assign(feed, changes));
  const call = (action, body) => post(`/tables/${tableId}/${action}`, body);
  const scenes = pacer(show, rested);
  const talk = talkAt(tableId);
  let table;
  let holdsUpDeal = false;
  let paused = false;
  let parting;
  // What the player had at the table when last seated there, as `{chips, atStake}`.
  let stakes;

  function show({ view, events = [] }) {
    const held = Object.entries(occupantsOf(view)).filter(([, occupant]) => occupant);
    const leavers = leaversBy(view, feed.view, events, feed.leavers);
    set({ view, events, leavers, occupants: { ...feed.occupants, ...Object.fromEntries(held) } });
  }

  /** All that has come has been on show for its time. */
  function rested() {
    if (parting) {
      const gone = farewell(parting, stakes, feed.latest?.table.chips);
      return set({ gone, hasEnded: Boolean(parting.ending) });
    }
    if (!holdsUpDeal || paused) return;
    holdsUpDeal = false;
    table.ready();
  }

  /** Somebody who goes as a pot is won sees who won it first. */
  function part(why) {
    parting ??= why;
    const walksOut = (!stakes || stakes.atStake) && (!feed.latest || isHosted(feed.latest));
    if (walksOut || feed.leaving) scenes.skip();
    else scenes.add([]);
  }

  function followChips(before, view) {
    stakes = view.table.onLeaving ?? before.table.onLeaving;
    holdsUpDeal ||= view.table.hands > before.table.hands || Boolean(view.result && !before.result);
    // A stack on show must not be larger than what its owner could leave with.
    if (view.table.onLeaving?.atStake && !before.table.onLeaving?.atStake) scenes.skip();
  }

  function startAfresh({ view, events }) {
    stakes = view.table.onLeaving;
    talk.hear(events, feed.latest ?? view, view);
    noteTimeBanks(events, view);
    scenes.skip();
    set({ latest: view });
    holdsUpDeal = view.table.status === "active";
    scenes.add([{ view }]);
  }

  function advance({ view, before, events }) {
    talk.hear(events, before, view);
    noteTimeBanks(events, view);
    if (view.table.status === "active") followChips(before, view);
    set({ latest: view });
    const [first, ...rest] = gameOf(view.gameType).scenes(view, events, before);
    const lead = botMoved(before, events) ? THINKING_MS : 0;
    const othersWait = otherPlayers(view).length > 0 || !isHosted(view);
    const within = holdsUpDeal && othersWait ? RESULT_WITHIN_MS : undefined;
    scenes.add([{ lead, events, ...first }, ...rest], within);
    // A host with no seat is not put out of the room.
    if (view.mySeat === null && departureOf(before, before.mySeat) === "after_hand") {
      part({ reason: "left" });
      if (closesOnLeaving(view)) call("terminate").catch(() => {});
    }
  }

  function ended(why) {
    if (why.error) return set({ gone: why.error.message });
    // Whoever is turned away on coming back may have missed some play.
    if (DENIALS.includes(why.reason)) stakes = null;
    part(why);
  }

  function chatRefused(error) {
    talk.refused();
    changed();
    toast(error.message);
  }

  const isObserving = () => feed.latest?.observers.some(isMe);
  /** The prompt that is on show, while it can be answered. */
  feed.prompt = () => {
    const shown = feed.view?.prompt;
    return shown && shown.turn === table.prompt?.turn ? shown : null;
  };
  feed.act = (action) => {
    if (!feed.prompt()) return;
    table.act(action).catch((error) => {
      changed();
      toast(error.message);
    });
    changed();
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
  feed.keepOut = async (playerId) => {
    await call("kick", { playerId, ban: true });
    set({ leavers: feed.leavers.filter((leaver) => leaver.playerId !== playerId) });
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
    table = client.follow(tableId, { observe: true, paced: true, since: talk.lastHeard() });
    const stops = [
      table.on("change", (change) => parting || (change.snapshot ? startAfresh : advance)(change)),
      table.on("end", ended),
      table.on("error", chatRefused),
      whenOpen(talk.rejoin),
      scenes.stop,
    ];
    return () => {
      stops.forEach((stop) => stop());
      table.close();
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
    isServersBot(occupantsOf(before)[seat]) || before.table.standIns.includes(seat);
  return due.length > 0 && due.every(byServer) && events[0]?.type !== "CHAT";
}

/** A hook: the table as it is shown, with `prompt` set only while it can be answered. */
export function useFeed(tableId) {
  const [, changed] = useReducer((count) => count + 1, 0);
  const feed = useMemo(() => follow(tableId, changed), [tableId]);
  useEffect(feed.start, [feed]);
  const online = connection.use() === "open";
  return { feed, prompt: online ? feed.prompt() : null };
}
