// How each kind of thing looks, and what it is called.

import { classes, html, useEffect, useRef } from "../ui/html.js";
import { count, label } from "../ui/words.js";
import { topCard } from "./carrying.js";
import { CardSide, Face, cardTitle } from "./faces.js";
import { shownAngle } from "./geometry.js";

const DICE = {
  4: "M50 2 99 90H1z",
  6: "M20 6h60q14 0 14 14v60q0 14-14 14H20Q6 94 6 80V20Q6 6 20 6z",
  8: "M50 0 100 50 50 100 0 50z",
  10: "M50 0 98 44 92 70 50 100 8 70 2 44z",
  12: "M50 1 99 37 80 95H20L1 37z",
  20: "M50 0 94 25v50L50 100 6 75V25z",
};
const PAWN =
  "M50 2a21 21 0 0 0-12 38C36 62 26 72 16 84v14h68V84C74 72 64 62 62 40A21 21 0 0 0 50 2z";
const BAG =
  "M30 4q20 8 40 0L61 24C82 36 94 58 92 76 90 92 74 97 50 97S10 92 8 76C6 58 18 36 39 24z";
const MODEL = "M50 22 76 36v28L50 78 24 64V36zM24 36l26 14 26-14M50 50v28";
const JOLT = { rotate: ["0deg", "-14deg", "12deg", "-6deg", "0deg"], scale: [1, 1.15, 1] };

const stateName = ({ states, state }) =>
  states.length > 1 ? states[state].name || `face ${state + 1}` : "";
const pieceName = (piece) => piece.name || label(piece.kind);
const ownedName = (piece) => (piece.owner ? `${piece.owner}’s ` : "") + pieceName(piece);

export function describe(thing) {
  if (thing.kind === "card") return thing.faceUp ? cardTitle(thing) : "face-down card";
  if (thing.kind === "deck") {
    const size = thing.count;
    const top =
      thing.faceUp && size && thing.top.face ? `, ${describe(topCard(thing))} on top` : "";
    return `${thing.name || "Pile"}: ${size ? count(size, "card") : "empty"}${top}`;
  }
  const held = thing.infinite ? "never runs out" : count(thing.count, "item");
  const detail = { counter: thing.value, die: thing.value, bag: held }[thing.kind];
  return [ownedName(thing), detail, stateName(thing)]
    .filter((part) => part || part === 0)
    .join(": ");
}

/** A ref for an element that shakes whenever `value` changes, to show a roll or a shuffle. */
function useJolt(value) {
  const element = useRef();
  const seen = useRef(value);
  useEffect(() => {
    const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    if (seen.current !== value) element.current?.animate(calm ? { opacity: [0.3, 1] } : JOLT, 350);
    seen.current = value;
  }, [value]);
  return element;
}

const turnedBy = (degrees) => ({ rotate: `${degrees}deg` });
const Outline = ({ path }) =>
  html`<svg class="outline" viewBox="0 0 100 100"><path d=${path} /></svg>`;

function CardShape({ thing, yaw }) {
  const onFelt = yaw !== undefined;
  return html`<span
    class="body"
    style=${turnedBy(shownAngle(onFelt ? thing : { ...thing, angle: 0 }))}
  >
    <${CardSide} ...${thing} onFelt=${onFelt} />
  </span>`;
}

function DeckShape({ thing, yaw }) {
  const size = thing.count;
  const top = size > 0 && topCard(thing);
  const jolt = useJolt(thing.shuffledAt);
  // Quarter turns only, so that the tally stays on the same corner for whoever is looking.
  const across = Math.round((thing.angle + yaw) / 90) % 2 !== 0;
  return html`<span class="body" style=${turnedBy(top ? shownAngle(top) : thing.angle)}>
      <span ref=${jolt} class=${classes("pile", size > 1 && "thick", !size && "vacant")}>
        ${top && html`<${CardSide} ...${top} onFelt />`}
      </span>
    </span>
    <span class=${classes("upright", across && "across")} style=${turnedBy(-yaw)}>
      ${top ? html`<span class="tally">${size}</span><span class="caption">${thing.name}</span>` : html`<span class="slot">${thing.name}</span>`}
    </span>`;
}

function Figure({ value }) {
  const written = String(value).replace("-", "−").slice(0, 8);
  return html`<span class="figure" style=${{ fontSize: `${Math.min(1, 2.4 / written.length)}em` }}
    >${written}</span
  >`;
}

function PieceShape({ thing, yaw }) {
  const { kind, face } = thing;
  const jolt = useJolt(thing.rollSeq);
  // Only a picture or a footprint has a direction. Numbers and letters are for reading.
  const directed = kind === "model" || (kind === "token" && face);
  const [letter] = pieceName(thing);
  const initial = html`<span class="figure" style=${turnedBy(directed ? -thing.angle - yaw : 0)}
    >${letter}</span
  >`;
  const pawn = html`<${Outline} path=${PAWN} />`;
  const body = {
    token: () =>
      html`<span class="disc"
        >${face ? html`<${Face} face=${face}>${initial}<//>` : initial}</span
      >`,
    counter: () =>
      html`<span class="disc">${face && html`<${Face} face=${face}><span /><//>`}</span
        ><${Figure} value=${thing.value} />`,
    die: () =>
      html`<${Outline} path=${DICE[thing.sides] ?? DICE[6]} /><${Figure} value=${thing.value} />`,
    pawn: () => (face ? html`<span class="disc"><${Face} face=${face}>${pawn}<//></span>` : pawn),
    bag: () =>
      html`<${Outline} path=${BAG} /><${Figure} value=${thing.infinite ? "∞" : thing.count} />`,
    model: () => html`<${Outline} path=${MODEL} />`,
  }[kind];
  const plainDie = thing.name === "d6";
  const caption = plainDie ? "" : [pieceName(thing), stateName(thing)].filter(Boolean).join(": ");
  return html`<span class="body" style=${turnedBy(directed ? thing.angle : -yaw)}>
      <span ref=${jolt} class="piece">${body()}</span>
    </span>
    <span class="upright" style=${turnedBy(-yaw)}>
      <span class="caption"
        >${thing.owner && html`<b class="clip">${thing.owner}</b>`}${caption}</span
      >
    </span>`;
}

/** `yaw` is the view's. A card in the hand has none. */
export function Shape({ thing, yaw }) {
  const Drawn = { card: CardShape, deck: DeckShape }[thing.kind] ?? PieceShape;
  return html`<${Drawn} thing=${thing} yaw=${yaw} />`;
}
