// The keyboard: keys for the selected thing, and for the view.

import { actionsFor, runMainAction } from "./actions.js";
import { putDown, putInHand } from "./carrying.js";
import { plus, turned, withinFelt } from "./geometry.js";
import { draw } from "./moves.js";
import { position } from "./placing.js";

export const ZOOM_STEP = 1.3;
const PAN_PX = 60;
const ARROWS = new Map([
  ["arrowleft", { x: -1, z: 0 }],
  ["arrowright", { x: 1, z: 0 }],
  ["arrowup", { x: 0, z: -1 }],
  ["arrowdown", { x: 0, z: 1 }],
]);

function nudge(table, thing, { x, z }, far) {
  const { hand, things } = table.scene();
  if (thing.map === "hand") return putInHand(table, thing, Math.max(0, hand.indexOf(thing) + x));
  const size = far ? 2 : 0.5;
  const step = turned({ x: x * size, z: z * size }, -table.camera.view.get().yaw);
  const moved = { ...thing, ...withinFelt(plus(thing, step)) };
  table.act({ do: "move", thing: thing.key, position: position(moved, things) });
  table.camera.reveal(moved);
}

function forThing(table, thing, key, event) {
  // On a button, Enter is a click.
  if (key === "enter" && event.target === document.body) return () => runMainAction(table);
  if (key === "escape") return () => table.selected.set(null);
  if (table.mayMove(thing)) {
    if (ARROWS.has(key)) return () => nudge(table, thing, ARROWS.get(key), event.shiftKey);
    if (key === "p" && thing.map !== "hand") return () => putDown(table, thing, thing);
    if (/^[1-9]$/.test(key) && thing.kind === "deck") return () => draw(table, thing, Number(key));
  }
  return actionsFor(table, thing).find((action) => action.enabled && action.key === key)?.run;
}

function forView(table, key) {
  const { camera } = table;
  const arrow = ARROWS.get(key);
  if (arrow) return () => camera.pan(-arrow.x * PAN_PX, -arrow.z * PAN_PX);
  if (key === "+" || key === "=") return () => camera.zoom(ZOOM_STEP);
  if (key === "-") return () => camera.zoom(1 / ZOOM_STEP);
  if (key === "0") return () => camera.showEverything(table.scene());
  if (key === "?") return () => table.dialog.set({ kind: "help" });
}

export function pressKey(table, event) {
  // Some keyboards type brackets with AltGr, which can look like Ctrl and Alt together.
  const shortcut = event.metaKey || event.ctrlKey !== event.altKey;
  if (shortcut || table.dialog.get() || table.held.get()) return;
  const key = event.key.toLowerCase();
  const thing = table.scene().find(table.selected.get());
  const run = (thing && forThing(table, thing, key, event)) ?? forView(table, key);
  if (!run) return;
  event.preventDefault();
  run();
}
