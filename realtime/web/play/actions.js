// What can be done with each kind of thing: the dock's buttons, and their keys.

import { isStandard } from "./faces.js";
import { overlap } from "./geometry.js";
import * as moves from "./moves.js";

const action = (text, key, run, enabled = true) => ({ text, key, run, enabled, repeats: true });
/** One that puts other buttons under the pointer, so that a second click must not count. */
const once = (...fields) => ({ ...action(...fields), repeats: false });

/** The first is the main one, which a double tap or Enter runs. */
export function actionsFor(table, thing) {
  const online = table.status.get() === "open";
  return candidates(table, thing)
    .filter(Boolean)
    .map((one) => ({ ...one, enabled: one.enabled && online }));
}

function candidates(table, thing) {
  const move =
    (make, ...more) =>
    () =>
      make(table, thing, ...more);
  const show = (kind) => () => table.dialog.set({ kind, key: thing.key });
  const turn = action("Turn", "t", move(moves.turn));
  const flip = action("Flip", "f", move(moves.flip));
  const hasPicture = thing.face && !isStandard(thing.face) && thing.faceUp !== false;
  const look = hasPicture && once("Enlarge", "l", show("look"));
  if (!table.mayMove(thing)) return [look];

  if (thing.map === "hand") {
    return [
      once("Play", "p", move(moves.play, true)),
      once("Play face down", "f", move(moves.play, false)),
      action("Sort hand", "s", move(moves.sortHand)),
      look,
    ];
  }
  if (thing.kind === "card") {
    const touches = (other) =>
      other.kind === "card" && other.key !== thing.key && overlap(other, thing);
    const heaped = table.scene().things.some(touches);
    return [
      flip,
      once("To hand", "d", move(moves.pickUp)),
      turn,
      once("Stack", "s", move(moves.stack), heaped),
      look,
    ];
  }
  if (thing.kind === "deck") {
    return [
      action("Draw", "d", move(moves.draw), thing.count > 0),
      action("Deal", "a", move(moves.deal), thing.count > 0),
      action("Shuffle", "s", move(moves.shuffle), thing.count > 1),
      once("Search", "l", show("search"), thing.count > 0),
      flip,
      turn,
      thing.isHome && once("Deal again", "g", show("dealAgain")),
    ];
  }
  if (thing.kind === "die") return [action("Roll", "r", move(moves.roll))];
  if (thing.kind === "bag") {
    return [action("Take one", "d", move(moves.takeFromBag), thing.count > 0)];
  }
  const step = (text, key, by) => action(text, key, move(moves.count, by));
  return [
    ...(thing.kind === "counter"
      ? [step("+1", "]", 1), step("−1", "[", -1), step("+10", "}", 10), step("−10", "{", -10)]
      : []),
    thing.states.length > 1 && action("Next face", "f", move(moves.nextState)),
    thing.kind !== "counter" && turn,
    look,
  ];
}

export function runMainAction(table) {
  const thing = table.scene().find(table.selected.get());
  const [main] = thing ? actionsFor(table, thing) : [];
  if (main?.enabled) main.run();
}
