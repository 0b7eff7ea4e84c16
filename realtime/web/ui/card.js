// Playing cards, drawn as SVG. A card is as wide as the CSS variable --card-width.

import { classes, html } from "./html.js";

const SUITS = { s: "spades", h: "hearts", d: "diamonds", c: "clubs" };
const RANK_NAMES = { A: "ace", K: "king", Q: "queen", J: "jack" };
const SHORT_FORM = /^(10|[2-9TJQKA])([SHDC])$/i;

const JOKERS = { big_joker: "BIG", little_joker: "LITTLE" };
const STAR = "M50 2l12 35h37L69 59l11 36-30-22-30 22 11-36L1 37h37z";

const NARROW = { textLength: 35, lengthAdjust: "spacingAndGlyphs" };

// Each fills a square of 100.
const PIPS = {
  spades:
    "M50 2C42 20 7 39 7 61c0 13 10 21 21 21 8 0 14-4 18-10-1 11-5 19-13 26h34c-8-7-12-15-13-26 " +
    "4 6 10 10 18 10 11 0 21-8 21-21C93 39 58 20 50 2z",
  hearts:
    "M50 96C42 76 4 56 4 30 4 15 15 6 28 6c10 0 18 6 22 16C54 12 62 6 72 6c13 0 24 9 24 24 " +
    "0 26-38 46-46 66z",
  diamonds: "M50 1Q67 28 89 50 67 72 50 99 33 72 11 50 33 28 50 1z",
  clubs:
    "M50 3a21 21 0 0 0-14 37l3 4a21 21 0 1 0 7 25c-1 13-5 21-13 29h34c-8-8-12-16-13-29a21 21 0 " +
    "1 0 7-25l3-4A21 21 0 0 0 50 3z",
};

/** Reads `{suit, rank}`, "As", "Td" or "10H". Anything else gives null. */
export function parseCard(value) {
  if (typeof value === "string") {
    const [, rank, suit] = SHORT_FORM.exec(value.toUpperCase()) ?? [];
    return rank ? { rank: rank === "T" ? "10" : rank, suit: SUITS[suit.toLowerCase()] } : null;
  }
  return Object.hasOwn(PIPS, value?.suit) && value.rank ? value : null;
}

export function cardName(value) {
  const { rank, suit } = parseCard(value);
  if (Object.hasOwn(JOKERS, rank)) return rank.replace("_", " ");
  return `${RANK_NAMES[rank] ?? rank} of ${suit}`;
}

export function Pip({ suit }) {
  return html`<svg class="pip" viewBox="0 0 100 100" aria-hidden="true">
    <path d=${PIPS[suit]} />
  </svg>`;
}

const JokerWord = ({ word, y }) =>
  html`<text x="5" y=${y} ...${NARROW} textLength=${12 * word.length}>${word}</text>`;

// All of it is at the left, to stay in sight when the next card of a hand lies over this one.
const Joker = ({ face, extra }) =>
  html`<svg
    class=${classes("card joker", face.rank, extra)}
    viewBox="0 0 100 140"
    role="img"
    aria-label=${cardName(face)}
  >
    <path d=${STAR} transform="translate(5 7) scale(.32)" />
    <path class="trump" d=${PIPS.spades} transform="translate(8 42) scale(.26)" />
    <${JokerWord} word=${JOKERS[face.rank]} y="103" />
    <${JokerWord} word="JOKER" y="128" />
  </svg>`;

/** `card` is anything that parseCard reads. Without one, the back is drawn. */
export function Card({ card, class: extra }) {
  const face = parseCard(card);
  if (!face) {
    return html`<span class=${classes("card back", extra)} role="img" aria-label="hidden card" />`;
  }
  if (Object.hasOwn(JOKERS, face.rank)) return html`<${Joker} face=${face} extra=${extra} />`;
  return html`<svg
    class=${classes("card", face.suit, extra)}
    viewBox="0 0 100 140"
    role="img"
    aria-label=${cardName(face)}
  >
    <text x="21" y="35" ...${face.rank === "10" && NARROW}>${face.rank}</text>
    <path d=${PIPS[face.suit]} transform="translate(8 42) scale(.26)" />
    <path d=${PIPS[face.suit]} transform="translate(40 78) scale(.52)" />
  </svg>`;
}

/** A card that shows one number or word. */
export function PlainCard({ text, class: extra }) {
  return html`<span class=${classes("card plain", extra)}><span>${text}</span></span>`;
}
