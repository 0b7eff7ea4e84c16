// One thing, on the felt or in the hand, as a button.

import { classes, html, useMemo } from "../ui/html.js";
import { runMainAction } from "./actions.js";
import { UNIT } from "./geometry.js";
import { Shape, describe } from "./shapes.js";

// Within a layer, what is higher covers what is lower.
const LAYERS = { model: 1, vacant: 2, deck: 3, card: 4, piece: 5 };
const layer = ({ kind, count }) =>
  LAYERS[kind === "deck" && !count ? "vacant" : kind] ?? LAYERS.piece;

export const px = (units) => `${units * UNIT}px`;

export const footprint = ({ x, z, width, depth }) => ({
  width: px(width),
  height: px(depth),
  translate: `${px(x - width / 2)} ${px(z - depth / 2)}`,
});

export const appearance = (thing) => ({
  ...footprint(thing),
  zIndex: layer(thing) * 100_000 + Math.round(thing.y * 1000),
  "--size": px(thing.width),
  "--tint": thing.color,
});

function drawThing({ table, thing, yaw, selected, lifted, onPress }) {
  const onFelt = thing.map !== "hand";
  function onFocus({ target }) {
    if (!target.matches(":focus-visible")) return;
    table.selected.set(thing.key);
    if (onFelt) table.camera.reveal(thing);
  }
  // A pointer's clicks have been dealt with already. This one is Enter, Space or a screen reader.
  function onClick({ detail, pointerType }) {
    if (detail || pointerType) return;
    if (selected) runMainAction(table);
    else table.selected.set(thing.key);
  }
  return html`<button
    class=${classes("thing", `is-${thing.kind}`, selected && "selected", lifted && "lifted", thing.sideways && "sideways")}
    style=${onFelt ? appearance(thing) : null}
    aria-label=${describe(thing)}
    aria-current=${selected}
    onPointerDown=${(event) => onPress(event, thing.key)}
    onFocus=${onFocus}
    onClick=${onClick}
  >
    <${Shape} thing=${thing} yaw=${yaw} />
  </button>`;
}

/** Preact skips an element that it has seen before, so a move redraws only what moved. */
function Thing(props) {
  return useMemo(() => drawThing(props), Object.values(props));
}

export function Things({ table, things, yaw, onPress }) {
  const selected = table.selected.use();
  const held = table.held.use();
  return things.map((thing) => {
    const isHeld = held?.key === thing.key;
    const shown =
      isHeld && held.pile
        ? { ...thing, count: Math.max(0, thing.count - 1), top: { ...thing.top, face: "" } }
        : thing;
    return html`<${Thing}
      key=${thing.key}
      table=${table}
      thing=${shown}
      yaw=${yaw}
      selected=${thing.key === selected}
      lifted=${isHeld && !held.pile}
      onPress=${onPress}
    />`;
  });
}
