// Bots move in an instant, so changes are queued here and shown at a speed that people can follow.
//
// A scene is `{view, events?, lead?, hold?}`. It appears `lead` ms after the one before, and stays
// for `hold` ms at least.

import { serverNow } from "../net/api.js";
import { savedStore } from "../state/store.js";

export const PACES = { relaxed: 1.6, normal: 1, fast: 0.5, instant: 0 };
export const pace = savedStore("tableside.pace", "normal");

const LONGEST_LAG_MS = 12_000;
// The player's clock runs while scenes play, so they may use only this share of it.
const CLOCK_SHARE = 0.2;

const speed = () => (document.hidden ? 0 : (PACES[pace.get()] ?? 1));

/** `rested` is called whenever the last scene has had its time. */
export function pacer(show, rested) {
  let queue = [];
  let last = { hold: 0, at: 0 };
  let timer;

  /** When to show the next scene: sooner than it asks, if any behind it would be late. */
  function nextTime() {
    const gaps = queue.map(
      ({ lead = 0 }, index) => speed() * Math.max(lead, (queue[index - 1] ?? last).hold ?? 0),
    );
    let total = 0;
    let squeeze = 1;
    for (const [index, { latest }] of queue.entries()) {
      total += gaps[index];
      if (total) squeeze = Math.min(squeeze, (latest - last.at) / total);
    }
    return last.at + gaps[0] * squeeze;
  }

  function advance() {
    clearTimeout(timer);
    while (queue.length) {
      const wait = nextTime() - performance.now();
      if (wait > 0) return void (timer = setTimeout(advance, wait));
      const scene = queue.shift();
      last = { hold: scene.hold, at: performance.now() };
      show(scene);
    }
    const held = last.at + speed() * (last.hold ?? 0) - performance.now();
    if (held > 0) timer = setTimeout(rested, held);
    else rested();
  }

  function stop() {
    clearTimeout(timer);
    queue = [];
    last = { hold: 0, at: 0 };
  }

  return {
    /** The last of them is on show in `within` ms at the latest. */
    add(scenes, within = LONGEST_LAG_MS) {
      for (const scene of scenes) {
        const deadline = scene.view.prompt?.deadline;
        const spare = deadline ? (Date.parse(deadline) - serverNow()) * CLOCK_SHARE : Infinity;
        queue.push({ ...scene, latest: performance.now() + Math.min(within, spare) });
      }
      advance();
    },
    /** Goes straight to the newest scene. */
    skip() {
      if (queue.length) show(queue.at(-1));
      stop();
      rested();
    },
    stop,
  };
}

/** A view for a passing moment, in which nobody is asked to act. */
export const still = (view, changes) => ({
  ...view,
  ...changes,
  prompt: undefined,
  table: { ...view.table, toAct: [], finished: false },
});

export const payloadOf = (events, type) => events.find((event) => event.type === type)?.payload;
