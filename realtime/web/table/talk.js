// A table's chat and announcements, kept whole through a dropped connection.

import { randomId, send } from "../net/api.js";
import { toast } from "../ui/toasts.js";
import { announcements } from "./announcements.js";
import { bookmarkAt, linesAt, unsentAt } from "./log.js";

const isSameLine = (one, other) =>
  one.id && ["id", "playerId", "text"].every((key) => one[key] === other[key]);

export function talkAt(tableId) {
  const [lines, unsent, bookmark] = [linesAt, unsentAt, bookmarkAt].map((at) => at(tableId));
  // The ids sent on this connection. Null until what was missed has come, which may echo some.
  let sent = null;

  function flush() {
    for (const { id, text } of sent ? unsent.all() : []) {
      if (!sent.has(id)) send("CHAT", { tableId, text, id });
      sent.add(id);
    }
  }
  const settle = (id) => unsent.replace(unsent.all().filter((line) => line.id !== id));

  return {
    /** The last `seq` that this tab heard here, if any. */
    lastHeard: () => bookmark.all()[0]?.seq,
    rejoin() {
      sent = null;
    },
    say(text) {
      unsent.add({ id: randomId(), text });
      flush();
    },
    /** The server answers in order, so a refusal is of the oldest message that is on its way. */
    refused: () => settle(unsent.all().find(({ id }) => sent?.has(id))?.id),
    hear(events, before, view) {
      bookmark.replace([{ seq: view.seq }]);
      for (const { payload } of events.filter(({ type }) => type === "CHAT")) {
        // Its sender may have missed the echo in a restart, and so sent it again.
        if (!lines.all().some((line) => isSameLine(line, payload))) lines.add(payload);
        settle(payload.id);
      }
      for (const text of announcements(events, before, view)) {
        lines.add({ text });
        toast(text);
      }
      sent ??= new Set();
      flush();
    },
  };
}
