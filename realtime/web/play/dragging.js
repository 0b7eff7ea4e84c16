// One drag of one thing, from the first movement to the drop.

import { landing, liesOnFelt, putDown, putInHand, topCard } from "./carrying.js";
import { minus, plus, withinFelt } from "./geometry.js";
import { position } from "./placing.js";

const SHARE_EVERY_MS = 150;

function pickedUp(table, thing, press) {
  if (thing.map === "hand") return { ...thing, angle: -table.camera.view.get().yaw };
  const whole = press.shiftKey || press.target.closest(".tally");
  return thing.kind === "deck" && thing.count && !whole ? topCard(thing) : thing;
}

/** How many of the hand's other cards are to the left of the pointer. */
function placeInHand({ clientX }) {
  const cards = [...document.querySelectorAll(".hand .thing:not(.lifted)")];
  return cards.filter((card) => card.getBoundingClientRect().left + 16 < clientX).length;
}

/** `press` is the event that began it. */
export function startDrag(table, thing, press) {
  const { camera } = table;
  const origin = pickedUp(table, thing, press);
  const fromHand = origin.map === "hand";
  const grip = fromHand ? { x: 0, z: 0 } : minus(origin, camera.pointAt(press));
  const home = [origin.x, origin.y, origin.z];
  let sharedAt = 0;
  table.held.set(origin);

  const at = (event) => ({
    ...origin,
    ...withinFelt(plus(camera.pointAt(event), grip)),
    pointer: { ...camera.pointAt(event), width: 0, depth: 0, angle: 0 },
    ...(fromHand && { faceUp: !event.shiftKey }),
  });
  function overDock({ clientX, clientY }) {
    const { right, bottom } = camera.window.getBoundingClientRect();
    return clientY > bottom || (clientX > right && right < innerWidth - 1);
  }
  const overHand = (event) => origin.kind === "card" && overDock(event);

  function share(place) {
    if (liesOnFelt(origin) && table.scene().find(origin.key)) {
      table.act({ do: "move", thing: origin.key, position: place });
    }
  }

  function end() {
    table.held.set(null);
    table.carried.set(null);
    table.overHand.set(false);
  }

  return {
    move(event) {
      const now = at(event);
      const scene = table.scene();
      table.overHand.set(overHand(event));
      const { into, caught } = table.overHand.get() ? {} : landing(scene, now, event.altKey);
      const shown = table.overHand.get() ? { ...now, ...plus(camera.pointAt(event), grip) } : now;
      table.carried.set({ thing: shown, target: into ?? caught });
      if (event.timeStamp - sharedAt < SHARE_EVERY_MS) return;
      sharedAt = event.timeStamp;
      share(position(now, scene.things));
    },
    drop(event) {
      if (overHand(event)) putInHand(table, origin, placeInHand(event));
      else if (overDock(event)) share(home);
      else putDown(table, at(event), origin, event.altKey);
      end();
    },
    cancel() {
      share(home);
      end();
    },
  };
}
