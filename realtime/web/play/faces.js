// Draws what a ref names: a standard card, one cell of a sheet, or an image.

import { Card, Pip, cardName, parseCard } from "../ui/card.js";
import { classes, html, useState } from "../ui/html.js";
import { clamp, finite, string, text } from "./json.js";

const STANDARD = "gen:std52/";
const SHEET = "sheet:";
const MOST_CELLS_ACROSS = 100;

export const isStandard = (ref) => ref.startsWith(STANDARD);

// A relative address would have every player's browser call this server.
const loadable = (url) => (/^(https?:\/\/|data:image\/)/i.test(url) ? url : null);

function fileName(url) {
  const last = url
    .split(/[?#]/)[0]
    .split("/")
    .at(-1)
    .replace(/\.\w{2,4}$/, "");
  return text(url.startsWith("data:") ? "" : last.replace(/%20|[-_]/g, " ")) || "picture";
}

function readSheet(json) {
  let sheet;
  try {
    sheet = JSON.parse(json) ?? {};
  } catch {
    return { name: "picture" };
  }
  const whole = (value, low, high) => clamp(Math.trunc(finite(value, low)), low, high);
  const [cols, rows] = [sheet.cols, sheet.rows].map((count) => whole(count, 1, MOST_CELLS_ACROSS));
  const index = whole(sheet.index, 0, cols * rows - 1);
  const url = string(sheet.url).trim();
  const cell = {
    width: `${cols * 100}%`,
    height: `${rows * 100}%`,
    left: `${-(index % cols) * 100}%`,
    top: `${-Math.floor(index / cols) * 100}%`,
  };
  return { url: loadable(url), cell, name: text(sheet.name) || `${fileName(url)} ${index + 1}` };
}

/** Gives a `name`, and a standard `card` or a `url` if there is one. */
export function readRef(ref) {
  const card = isStandard(ref) && parseCard(ref.slice(STANDARD.length));
  if (card) return { card, name: cardName(card) };
  if (ref.startsWith(SHEET)) return readSheet(ref.slice(SHEET.length));
  return { url: loadable(ref.trim()), name: fileName(ref) };
}

/** `children` stand in until the image has loaded, and for good if it fails. */
export function Picture({ url, cell, children }) {
  const [outcome, setOutcome] = useState({});
  const loaded = outcome.url === url && outcome.loaded;
  const failed = outcome.url === url && !outcome.loaded;
  return html`<span class=${classes("picture", loaded && "loaded")}>
    ${!loaded && children}
    ${
      url &&
      !failed &&
      html`<img
        key=${url}
        src=${url}
        alt=""
        draggable=${false}
        style=${cell}
        onLoad=${() => setOutcome({ url, loaded: true })}
        onError=${() => setOutcome({ url, loaded: false })}
      />`
    }
  </span>`;
}

/** With an index at both ends, so that a fan of cards can be read from across the table too. */
function TwoWayCard({ rank, suit }) {
  const index = html`<span class="index"
    ><span class=${classes(rank === "10" && "narrow")}>${rank}</span><${Pip} suit=${suit}
  /></span>`;
  return html`<span class="card two-way ${suit}" aria-hidden="true">${index}${index}</span>`;
}

export function Face({ face, onFelt, children }) {
  const { card, name, url, cell } = readRef(face);
  if (card) return onFelt ? html`<${TwoWayCard} ...${card} />` : html`<${Card} card=${card} />`;
  if (isStandard(face)) return html`<${Card} />`;
  return html`<${Picture} url=${url} cell=${cell}>
    ${children ?? html`<span class="stand-in"><span>${name}</span></span>`}
  <//>`;
}

/** The hidden side is not in the page at all, so its image is never asked for. */
export function CardSide({ face, back, faceUp, onFelt }) {
  if (faceUp) return html`<span class="side"><${Face} face=${face} onFelt=${onFelt} /></span>`;
  return html`<span class="side"
    ><${Face} face=${back}><${Card} /><//
  ></span>`;
}
