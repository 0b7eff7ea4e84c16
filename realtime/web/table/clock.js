// The time that is left for a turn, and the time bank behind it.

import { serverNow } from "../net/api.js";
import { savedStore } from "../state/store.js";
import { classes, html, useEffect, useState } from "../ui/html.js";

const HURRY_SECONDS = 10;
// By this much the browser's time may be off without the page knowing.
const SKEW_SECONDS = 3;
const MOST_SEATS = 9;

// Only an event says that a deadline is a time bank's, so it is noted for a reload.
const bankDeadlines = savedStore("tableside.banks", [], "sessionStorage");

export function noteTimeBanks(events, view) {
  const seats = events.flatMap(({ type, payload }) =>
    type === "TIME_BANK_STARTED" ? [payload.seat] : [],
  );
  if (!seats.length) return;
  const due = view.table.toAct.filter(({ seat }) => seats.includes(seat));
  const deadlines = [...due.map(({ deadline }) => deadline), ...bankDeadlines.get()];
  bankDeadlines.set(deadlines.slice(0, MOST_SEATS));
}

export function Clock({ view, due: { seat, deadline } }) {
  const [, tick] = useState();
  useEffect(() => {
    const timer = setInterval(() => tick({}), 250);
    return () => clearInterval(timer);
  }, []);
  const { settings, timeBank } = view.table;
  const onBank = bankDeadlines.get().includes(deadline);
  const limit =
    (!onBank && settings.turnTimerEnabled !== false && settings.turnTimeSec) || Infinity;
  const measured = Math.max(0, (Date.parse(deadline) - serverNow()) / 1000);
  const left = measured < limit + SKEW_SECONDS ? Math.min(measured, limit) : measured;
  const spare = seat === view.mySeat && limit < Infinity && timeBank;
  const [unit, size] = left > 5400 ? ["h", 3600] : left > 99 ? ["m", 60] : ["s", 1];
  return html`<span
    class=${classes("clock", (onBank || left < HURRY_SECONDS) && "hurry")}
    role="timer"
    title=${onBank || spare ? "The seconds after + are the time bank." : undefined}
  >
    ${`${onBank ? "+" : ""}${Math.ceil(left / size)}${unit}${spare ? ` +${spare}` : ""}`}
  </span>`;
}
