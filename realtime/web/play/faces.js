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
  const style = {
    width: `${cols * 100}%`,
    height: `${rows * 100}%`,
    left: `${-(index % cols) * 100}%`,
    top: `${-Math.floor(index / cols) * 100}%`,
  };
  const name = text(sheet.name) || `${fileName(url)} ${index + 1}`;
  return { url: loadable(url), cell: { style, stretch: rows / cols }, name };
}

/** Gives a `name`, and a standard `card` or a `url` if there is one. */
export function readRef(ref) {
  const card = isStandard(ref) && parseCard(ref.slice(STANDARD.length));
  if (card) return { card, name: cardName(card) };
  if (ref.startsWith(SHEET)) return readSheet(ref.slice(SHEET.length));
  return { url: loadable(ref.trim()), name: fileName(ref) };
}

/** The pack's name for a card, or else one made from its picture's. */
export const cardTitle = ({ name, face }) => (face ? name || readRef(face).name : "card");

/**
 * `children` stand in until the image has loaded, and for good if it fails. An image that is wider
 * than it is tall gets the class `wide`, and its proportions as `--ratio`.
 */
export function Picture({ url, cell, children }) {
  const [outcome, setOutcome] = useState({});
  const loaded = outcome.url === url && outcome.loaded;
  const failed = outcome.url === url && !outcome.loaded;
  const ratio = loaded ? outcome.ratio * (cell?.stretch ?? 1) : null;
  const onLoad = ({ target }) =>
    setOutcome({ url, loaded: true, ratio: target.naturalWidth / target.naturalHeight });
  return html`<span
    class=${classes("picture", loaded && "loaded", ratio > 1 && "wide")}
    style=${{ "--ratio": ratio }}
  >
    ${!loaded && children}
    ${
      url &&
      !failed &&
      html`<span class="art"
        ><img
          key=${url}
          src=${url}
          alt=""
          draggable=${false}
          style=${cell?.style}
          onLoad=${onLoad}
          onError=${() => setOutcome({ url, loaded: false })}
      /></span>`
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

export function Face({ face, name, onFelt, children }) {
  const { card, url, cell } = readRef(face);
  if (card) return onFelt ? html`<${TwoWayCard} ...${card} />` : html`<${Card} card=${card} />`;
  if (isStandard(face)) return html`<${Card} />`;
  return html`<${Picture} url=${url} cell=${cell}>
    ${children ?? html`<span class="stand-in"><span>${cardTitle({ face, name })}</span></span>`}
  <//>`;
}

/** A face that the server has yet to send shows as the back. */
export function CardSide({ face, back, name, sideways, faceUp, onFelt }) {
  if (!faceUp || !face) {
    return html`<span class="side turned"
      ><${Face} face=${back ?? ""}><${Card} /><//
    ></span>`;
  }
  return html`<span class=${classes("side", sideways && "turned")}
    ><${Face} face=${face} name=${name} onFelt=${onFelt}
  /></span>`;
}
