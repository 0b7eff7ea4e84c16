// The felt and all that lies on it, seen through the camera.

import { classes, html, useLayoutEffect, useRef } from "../ui/html.js";
import { Edges } from "./edges.js";
import { Picture, readRef } from "./faces.js";
import { FELT, UNIT } from "./geometry.js";
import { ZOOM_STEP } from "./keys.js";
import { LatestLine } from "./log.js";
import { viewYaw } from "./seats.js";
import { Shape } from "./shapes.js";
import { Things, appearance, footprint, px } from "./thing.js";

// A thing on the felt's very edge still lies on cloth.
const CLOTH = { x: 0, z: 0, width: 2 * FELT.x + 3, depth: 2 * FELT.z + 3 };
// Along one side of a grid. With more, it still snaps, but only its edges are drawn.
const MOST_DRAWN_CELLS = 150;

const laid = (thing) => ({ ...footprint(thing), rotate: `${thing.angle}deg` });

/** Only this is drawn again when the camera moves. */
function World({ camera, children }) {
  const { x, z, scale, yaw } = camera.view.use();
  const transform = `scale(${scale / UNIT}) rotate(${yaw}deg) translate(${px(-x)}, ${px(-z)})`;
  return html`<div class="world" style=${{ transform, "--zoom": scale / UNIT }}>${children}</div>`;
}

function Overlay({ overlay, yaw }) {
  const { url, name } = readRef(overlay.face);
  const style = { ...laid(overlay), zIndex: Math.round(overlay.y * 100) };
  return html`<div class="overlay" role="img" aria-label="Board: ${name}" style=${style}>
    <${Picture} url=${url}>
      <span class="stand-in"
        ><span style=${{ rotate: `${-yaw - overlay.angle}deg` }}>${name}</span></span
      >
    <//>
  </div>`;
}

function SnapPoint({ point }) {
  const { pitch, width, depth } = point;
  if (!pitch) return html`<div class="snap point" style=${laid(point)} />`;
  const lines = (size, line) => {
    const cells = Math.round(size / pitch);
    const drawn = cells > MOST_DRAWN_CELLS ? 1 : cells;
    return Array.from({ length: drawn + 1 }, (_, index) => line((index * size) / drawn)).join("");
  };
  return html`<svg
    class="snap grid"
    style=${laid(point)}
    viewBox="0 0 ${width} ${depth}"
    aria-hidden="true"
  >
    <path d=${lines(width, (x) => `M${x} 0v${depth}`) + lines(depth, (z) => `M0 ${z}h${width}`)} />
  </svg>`;
}

/** What is being dragged, above everything, and a ring where it would land. */
function Carried({ table, yaw }) {
  const { thing, target } = table.carried.use() ?? {};
  return (
    thing &&
    html`${target && html`<div class=${classes("target", target.map === "pieces" && "round")} style=${laid(target)} />`}
      <div class="thing is-${thing.kind}" style=${appearance(thing)}>
        <${Shape} thing=${thing} yaw=${yaw} />
      </div>`
  );
}

function ViewButtons({ table }) {
  const { camera } = table;
  const button = (name, path, onClick) =>
    html`<button aria-label=${name} title=${name} onClick=${onClick}>
      <svg viewBox="0 0 20 20" aria-hidden="true"><path d=${path} /></svg>
    </button>`;
  return html`<div class="view-buttons" data-repeats>
    ${button("Zoom in", "M4 10h12M10 4v12", () => camera.zoom(ZOOM_STEP))}
    ${button("Zoom out", "M4 10h12", () => camera.zoom(1 / ZOOM_STEP))}
    ${button("Show everything", "M3 7V3h4M13 3h4v4M17 13v4h-4M7 17H3v-4", () => camera.showEverything(table.scene()))}
  </div>`;
}

export function Felt({ table, seat, pointers }) {
  const { camera } = table;
  const yaw = viewYaw(seat);
  const { things, overlays, snapPoints } = table.scene();
  const element = useRef();
  useLayoutEffect(() => {
    camera.window = element.current;
    camera.moved = false;
    camera.resize(table.scene(), seat);
    const resized = new ResizeObserver(() => camera.resize(table.scene(), seat));
    resized.observe(element.current);
    return () => resized.disconnect();
  }, [seat]);
  return html`<section class="felt-area" aria-label="Table" data-repeats>
    <div class="window" ref=${element} onPointerDown=${pointers.press} onWheel=${pointers.wheel}>
      <${World} camera=${camera}>
        <div class="cloth" style=${footprint(CLOTH)} />
        ${overlays.map((one) => html`<${Overlay} key=${one.key} overlay=${one} yaw=${yaw} />`)}
        ${snapPoints.map((one) => html`<${SnapPoint} key=${one.key} point=${one} />`)}
        <${Things} table=${table} things=${things} yaw=${yaw} onPress=${pointers.press} />
      <//>
    </div>
    <${Edges} table=${table} />
    <div class="carried" aria-hidden="true">
      <${World} camera=${camera}><${Carried} table=${table} yaw=${yaw} /><//>
    </div>
  </section>`;
}

/** Under the felt, so that it covers no card. */
export function Rail({ table }) {
  return html`<div class="rail">
    <${LatestLine} table=${table} /><${ViewButtons} table=${table} />
  </div>`;
}
