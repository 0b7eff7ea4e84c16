// Places on the felt, in the protocol's units: x across, z towards seat 0, y up.

import { clamp } from "./json.js";

/** Half the felt's width and depth. */
export const FELT = { x: 30, z: 15 };
export const FELT_TOP = 0.255;
export const CARD = { width: 1.4, depth: 1.96 };
/** CSS pixels to a unit, before the camera's zoom. */
export const UNIT = 50;

export const distance = (a, b) => Math.hypot(a.x - b.x, a.z - b.z);
export const plus = (a, b) => ({ x: a.x + b.x, z: a.z + b.z });
export const minus = (a, b) => ({ x: a.x - b.x, z: a.z - b.z });
export const withinFelt = ({ x, z }) => ({
  x: clamp(x, -FELT.x, FELT.x),
  z: clamp(z, -FELT.z, FELT.z),
});

/** Clockwise from above, about the origin. */
export function turned({ x, z }, degrees) {
  const [sin, cos] = [Math.sin, Math.cos].map((of) => of((degrees * Math.PI) / 180));
  return { x: x * cos - z * sin, z: x * sin + z * cos };
}

/** A landscape card lies sideways only while its face shows. */
export const shownAngle = ({ angle, sideways, faceUp }) => angle + (sideways && faceUp ? 90 : 0);

/** Half the size of the box around a thing. */
export function halfExtent(thing) {
  const { width, depth } = thing;
  const { x, z } = turned({ x: 0.5, z: 0 }, shownAngle(thing));
  const [along, across] = [Math.abs(x), Math.abs(z)];
  return { x: along * width + across * depth, z: across * width + along * depth };
}

export function overlap(a, b) {
  const reach = plus(halfExtent(a), halfExtent(b));
  return Math.abs(a.x - b.x) < reach.x && Math.abs(a.z - b.z) < reach.z;
}

export function nearest(candidates, point) {
  const closer = (a, b) => (distance(b, point) < distance(a, point) ? b : a);
  return candidates.length ? candidates.reduce(closer) : null;
}

function cellOf(grid, thing) {
  const { x, z } = turned(minus(thing, grid), -grid.angle);
  if (Math.abs(x) >= grid.width / 2 || Math.abs(z) >= grid.depth / 2) return null;
  const centre = (at, size) =>
    (Math.floor((at + size / 2) / grid.pitch) + 0.5) * grid.pitch - size / 2;
  const cell = turned({ x: centre(x, grid.width), z: centre(z, grid.depth) }, grid.angle);
  const yaw = thing.kind === "deck" ? -thing.angle : thing.angle;
  const turn = grid.angle + Math.round((yaw - grid.angle) / grid.yawStep) * grid.yawStep;
  return { ...withinFelt(plus(grid, cell)), floor: grid.floor, turn };
}

/** The thing as a snap point or grid would take it, or null. A point wins over a grid beneath. */
export function snapped(thing, snapPoints) {
  if (thing.snaps === false) return null;
  const points = snapPoints.filter((point) => distance(point, thing) <= point.radius);
  const cells = snapPoints.filter((point) => point.pitch).map((grid) => cellOf(grid, thing));
  const caught = nearest(points, thing) ?? nearest(cells.filter(Boolean), thing);
  if (!caught) return null;
  const { x, z, floor, turn } = caught;
  // The same yaw turns a deck the other way, in the stock client too.
  const angle = turn === undefined ? thing.angle : (thing.kind === "deck" ? -turn : turn) % 360;
  return { ...thing, x, z, floor, angle };
}

/** The thing at the first of these spots where it covers nothing, if there is one. */
function atFirstClear(thing, spots, things) {
  const obstacles = things.filter((other) => other.kind !== "model");
  return spots
    .map((spot) => ({ ...thing, ...withinFelt(spot) }))
    .find((moved) => !obstacles.some((other) => overlap(moved, other)));
}

const inRows = (rows, columns) => rows.flatMap((z) => columns.map((x) => ({ x, z })));

/** The thing, moved sideways (as seen from `yaw`) to the first place where it covers nothing. */
export function inClearSpace(thing, things, yaw) {
  const steps = inRows([0, 2.2, -2.2, 4.4], [0, 1.6, -1.6, 3.2, -3.2]);
  const spots = steps.map((step) => plus(thing, turned(step, -yaw)));
  return atFirstClear(thing, spots, things) ?? thing;
}

/**
 * A card between the middle and the seat that is seen from `yaw`, and on no pile. If the table is
 * `crowded`, it keeps out of the neighbours' way. With no clear spot, it covers another card.
 */
export function inPlayingSpot(card, things, yaw, crowded) {
  const columns = crowded ? [0, 1.5, -1.5] : [0, 1.6, -1.6, 3.2, -3.2];
  const spots = inRows([3, 5.1, 7.2], columns).map((spot) => turned(spot, -yaw));
  const allButCards = things.filter(({ kind }) => kind !== "card");
  const clear = atFirstClear(card, spots, things) ?? atFirstClear(card, spots, allButCards);
  return clear ?? { ...card, ...spots[0] };
}
