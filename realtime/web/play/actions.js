// What can be done with each kind of thing: the dock's buttons, and their keys.

import { toast } from "../ui/toasts.js";
import { isStandard } from "./faces.js";
import { overlap } from "./geometry.js";
import * as moves from "./moves.js";

const action = (text, key, run, enabled = true) => ({ text, key, run, enabled });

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
  const turn = action("Turn", "t", move(moves.turn, 90));
  const flip = action("Flip", "f", move(moves.flip));
  const hasPicture = thing.face && !isStandard(thing.face) && thing.faceUp !== false;
  const look = hasPicture && action("Enlarge", "l", show("look"));

  if (thing.map === "hand") {
    return [
      action("Play", "p", move(moves.play, true)),
      action("Play face down", "f", move(moves.play, false)),
      action("Sort hand", "s", move(moves.sortHand)),
      look,
    ];
  }
  if (thing.kind === "card") {
    const touches = (other) => other.kind === "card" && other !== thing && overlap(other, thing);
    const heaped = table.scene().things.some(touches);
    return [
      flip,
      action("To hand", "d", move(moves.pickUp)),
      turn,
      action("Stack", "s", move(moves.stack), heaped),
      look,
    ];
  }
  if (thing.kind === "deck") {
    const size = thing.cards.length;
    const shuffle = () => {
      moves.shuffle(table, thing);
      toast("Shuffled");
    };
    return [
      action("Draw", "d", move(moves.draw, thing.cards.slice(0, 1)), size > 0),
      action("Deal", "a", move(moves.deal), size > 0),
      action("Shuffle", "s", shuffle, size > 1),
      flip,
      turn,
      action("Search", "l", show("search"), size > 0),
    ];
  }
  if (thing.kind === "die") return [action("Roll", "r", move(moves.roll))];
  if (thing.kind === "bag") {
    return [action("Take one", "d", move(moves.takeFromBag), thing.contents.length > 0)];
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
