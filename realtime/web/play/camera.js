// Which part of the felt is on screen. `scale` is in pixels to a unit.

import { store } from "../state/store.js";
import { UNIT, halfExtent, minus, plus, turned, withinFelt } from "./geometry.js";
import { clamp } from "./json.js";

const SCALES = { least: 5, mostWhenFitting: 64, most: 320 };
const MARGIN = 0.8;
const MIDDLE = { x: 0, z: 0, width: 6, depth: 6, angle: 0 };

export function makeCamera() {
  const view = store({ x: 0, z: 0, scale: UNIT, yaw: 0 });
  const change = (fields) => view.set({ ...view.get(), ...fields });

  /** From a distance on screen to one on the felt. */
  function onFelt(across, down) {
    const { scale, yaw } = view.get();
    return turned({ x: across / scale, z: down / scale }, -yaw);
  }

  const camera = {
    view,
    /** The element that shows the felt. */
    window: null,
    /** Whether the player has moved it since it last took in everything. */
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

    reveal(point) {
      const { scale, yaw } = view.get();
      const { x, z } = turned(minus(point, view.get()), yaw);
      const { clientWidth, clientHeight } = camera.window;
      if (Math.abs(x) * scale > clientWidth / 2 || Math.abs(z) * scale > clientHeight / 2) {
        change(withinFelt(point));
      }
    },

    fit({ things, overlays, snapPoints }, yaw = view.get().yaw) {
      const corners = [MIDDLE, ...things, ...overlays, ...snapPoints].flatMap((thing) => {
        const half = halfExtent(thing);
        return [plus(thing, half), minus(thing, half)].map((at) => turned(withinFelt(at), yaw));
      });
      const [across, down] = ["x", "z"].map((axis) => {
        const all = corners.map((corner) => corner[axis]);
        const [low, high] = [Math.min(...all), Math.max(...all)];
        return { middle: (low + high) / 2, size: high - low + 2 * MARGIN };
      });
      const { clientWidth, clientHeight } = camera.window;
      const scale = Math.min(clientWidth / across.size, clientHeight / down.size);
      camera.moved = false;
      view.set({
        ...turned({ x: across.middle, z: down.middle }, -yaw),
        scale: clamp(scale, SCALES.least, SCALES.mostWhenFitting),
        yaw,
      });
    },
  };
  return camera;
}
