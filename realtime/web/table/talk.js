// A table's chat and announcements, kept whole through a dropped connection.

import { randomId, session } from "../net/api.js";
import { send } from "../net/socket.js";
import { toast } from "../ui/toasts.js";
import { announcements } from "./announcements.js";
import { bookmarkAt, linesAt, unsentAt } from "./log.js";

export function talkAt(tableId) {
  const [lines, unsent, bookmark] = [linesAt, unsentAt, bookmarkAt].map((at) => at(tableId));
  let unannounced = [];
  // The ids sent on this connection. Null until what was missed has come, which may echo some.
  let sent = null;

  function flush() {
    for (const { id, text } of sent ? unsent.all() : []) {
      if (!sent.has(id)) send("CHAT", { tableId, text, id });
      sent.add(id);
    }
  }
  const settle = (line) => unsent.replace(unsent.all().filter(({ id }) => id !== line?.id));

  return {
    /** The last `seq` that this tab heard here, if any. */
    rejoin() {
      sent = null;
      return bookmark.all()[0]?.seq;
    },
    say(text) {
      unsent.add({ id: randomId(), text });
      flush();
    },
    /** The server answers in order, so a refusal is of the oldest message that is on its way. */
    refused: () => settle(unsent.all().find(({ id }) => sent?.has(id))),
    hear(seq, events) {
      bookmark.replace([{ seq }]);
      unannounced.push(...events);
      for (const { type, payload } of events) {
        if (type !== "CHAT") continue;
        lines.add(payload);
        if (payload.playerId === session.get()?.playerId)
          settle(unsent.all().find(({ text }) => text === payload.text));
      }
    },
    /** With the view that all that was heard has led to. */
    caughtUp(before, view) {
      bookmark.replace([{ seq: view.seq }]);
      for (const text of announcements(unannounced, before ?? view, view)) {
        lines.add({ text });
        toast(text);
      }
      unannounced = [];
      sent ??= new Set();
      flush();
    },
  };
}
