// Which part of the felt is on screen. `scale` is in pixels to a unit.

import { store } from "../state/store.js";
import { UNIT, halfExtent, minus, plus, turned, withinFelt } from "./geometry.js";
import { clamp } from "./json.js";
import { viewYaw } from "./seats.js";

const SCALES = { least: 4, leastWhenOpening: 18, mostWhenFitting: 64, most: 320 };
// Around what is in view: units for captions, and pixels for the names along the edges.
const MARGIN = { units: 0.4, px: 22 };
const MIDDLE = { x: 0, z: 0, width: 6, depth: 6, angle: 0 };

export function makeCamera() {
  const view = store({ x: 0, z: 0, scale: UNIT, yaw: 0 });
  const change = (fields) => view.set({ ...view.get(), ...fields });

  /** From a distance on screen to one on the felt. */
  function onFelt(across, down) {
    const { scale, yaw } = view.get();
    return turned({ x: across / scale, z: down / scale }, -yaw);
  }

  /** The view that has all of `shown` in it. */
  function framing(shown, yaw) {
    const corners = shown.flatMap((thing) => {
      const half = halfExtent(thing);
      return [plus(thing, half), minus(thing, half)].map((at) => turned(withinFelt(at), yaw));
    });
    const [across, down] = ["x", "z"].map((axis) => {
      const all = corners.map((corner) => corner[axis]);
      const [low, high] = [Math.min(...all), Math.max(...all)];
      return { middle: (low + high) / 2, size: high - low + 2 * MARGIN.units };
    });
    const fit = (pixels, { size }) => (pixels - 2 * MARGIN.px) / size;
    const scale = Math.min(fit(camera.size.width, across), fit(camera.size.height, down));
    return {
      ...turned({ x: across.middle, z: down.middle }, -yaw),
      scale: clamp(scale, SCALES.least, SCALES.mostWhenFitting),
      yaw,
    };
  }

  const everything = ({ things, overlays, snapPoints }) => [
    MIDDLE,
    ...things,
    ...overlays,
    ...snapPoints,
  ];

  const camera = {
    view,
    /** The element that shows the felt, and its size. */
    window: null,
    size: null,
    /** Whether the player has moved it since it opened. */
    moved: false,

    pointAt({ clientX, clientY }) {
      const { x, y, width, height } = camera.window.getBoundingClientRect();
      return plus(view.get(), onFelt(clientX - x - width / 2, clientY - y - height / 2));
    },

    pan(across, down) {
      camera.moved = true;
      change(withinFelt(minus(view.get(), onFelt(across, down))));
    },

    /** The felt under `pointer` stays where it is. */
    zoom(factor, pointer) {
      camera.moved = true;
      const before = pointer && camera.pointAt(pointer);
      change({ scale: clamp(view.get().scale * factor, SCALES.least, SCALES.most) });
      if (pointer) change(withinFelt(plus(view.get(), minus(before, camera.pointAt(pointer)))));
    },

    /** The edge that a point is beyond: "left", "right", "top" or "bottom". Null if it is in view. */
    edgeBefore(point) {
      const { scale, yaw } = view.get();
      const { x, z } = turned(minus(point, view.get()), yaw);
      const across = Math.abs(x) * scale - camera.size.width / 2;
      const down = Math.abs(z) * scale - camera.size.height / 2;
      if (across <= 0 && down <= 0) return null;
      if (across > down) return x < 0 ? "left" : "right";
      return z < 0 ? "top" : "bottom";
    },

    reveal(point) {
      if (camera.edgeBefore(point)) change(withinFelt(point));
    },

    showEverything(scene) {
      camera.moved = true;
      view.set(framing(everything(scene), view.get().yaw));
    },

    /** As much as leaves the cards legible, and at the least a pile to draw from. */
    open(scene, seat) {
      // Shared things count as seat 0's.
      const [own, shared] = [seat, 0].map((one) => scene.things.filter((it) => it.seat === one));
      const piles = (things) => things.filter(({ kind }) => kind === "deck");
      const [pile = MIDDLE] = [...piles(own), ...piles(shared)];
      const around = (...shown) => framing(shown.flat(), viewYaw(seat));
      const views = [around(everything(scene)), around(MIDDLE, pile, own), around(pile, own)];
      const legible = views.find(({ scale }) => scale >= SCALES.leastWhenOpening);
      camera.moved = false;
      view.set(legible ?? { ...around(pile), scale: SCALES.leastWhenOpening });
    },

    /** The window has a new size. A view that the player chose stays. */
    resize(scene, seat) {
      camera.size = { width: camera.window.clientWidth, height: camera.window.clientHeight };
      if (camera.moved) change({});
      else camera.open(scene, seat);
    },
  };
  return camera;
}
