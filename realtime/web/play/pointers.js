// Tells taps, double taps, drags, pans and pinches apart, for a mouse and for fingers alike.

import { runMainAction } from "./actions.js";
import { startDrag } from "./dragging.js";

const SLACK_PX = 5;
const DOUBLE_TAP_MS = 400;
const WHEEL_PX_TO_DOUBLE = 400;
// A trackpad's pinch comes as a wheel with Ctrl held, in much smaller steps.
const PINCH_PX_TO_DOUBLE = 70;
const LINE_PX = 30;

const gap = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);

/** Gives `press(event, key)` for a pointer that comes down on a thing or, with no key, the felt. */
export function followPointers(table) {
  const { camera } = table;
  const down = new Map();
  // What the first pointer is doing: `{event, key}`, and then a `drag` or `panning` as well.
  let gesture = null;
  let lastTap = {};

  function press(event, key = null) {
    event.stopPropagation();
    if (event.button === 2) return;
    // A release that happened unseen must not turn this press into a pinch.
    if (event.isPrimary) down.clear();
    down.set(event.pointerId, event);
    gesture?.drag?.cancel();
    gesture = { event, key, panning: down.size > 1 || event.button === 1 };
    if (key && !gesture.panning) table.selected.set(key);
  }

  function pinch(before, now, other) {
    camera.pan((now.clientX - before.clientX) / 2, (now.clientY - before.clientY) / 2);
    const clientX = (now.clientX + other.clientX) / 2;
    const clientY = (now.clientY + other.clientY) / 2;
    camera.zoom(Math.max(1, gap(now, other)) / Math.max(1, gap(before, other)), {
      clientX,
      clientY,
    });
  }

  function move(event) {
    const before = down.get(event.pointerId);
    if (!before) return;
    if (!gesture.drag && !gesture.panning) {
      if (gap(event, gesture.event) < SLACK_PX) return;
      const thing = table.status.get() === "open" && table.scene().find(gesture.key);
      if (thing && table.mayMove(thing)) gesture.drag = startDrag(table, thing, gesture.event);
      else gesture.panning = true;
    }
    down.set(event.pointerId, event);
    const other = [...down.values()].find(({ pointerId }) => pointerId !== event.pointerId);
    if (gesture.drag) gesture.drag.move(event);
    else if (other) pinch(before, event, other);
    else camera.pan(event.clientX - before.clientX, event.clientY - before.clientY);
  }

  function tap(key, { timeStamp, pointerType }) {
    table.selected.set(key);
    if (pointerType === "mouse") {
      lastTap = { clicked: key };
      return;
    }
    const again = key && key === lastTap.key && timeStamp - lastTap.timeStamp < DOUBLE_TAP_MS;
    lastTap = again ? {} : { key, timeStamp };
    if (again) runMainAction(table);
  }

  /** The system counts a mouse's clicks, at the speed that its user chose. */
  function click({ detail }) {
    if (!lastTap.clicked) return;
    lastTap = {};
    if (detail > 0 && detail % 2 === 0) runMainAction(table);
  }

  function release(event) {
    if (!down.delete(event.pointerId) || down.size) return;
    const { drag, panning, key } = gesture;
    gesture = null;
    if (drag || panning) lastTap = {};
    if (event.type === "pointercancel") drag?.cancel();
    else if (drag) drag.drop(event);
    else if (!panning) tap(key, event);
  }

  function wheel(event) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? LINE_PX : 1);
    const fine = event.ctrlKey && Math.abs(pixels) < PINCH_PX_TO_DOUBLE;
    camera.zoom(2 ** (-pixels / (fine ? PINCH_PX_TO_DOUBLE : WHEEL_PX_TO_DOUBLE)), event);
  }

  addEventListener("click", click);
  addEventListener("pointermove", move);
  addEventListener("pointerup", release);
  addEventListener("pointercancel", release);
  return { press, wheel };
}
