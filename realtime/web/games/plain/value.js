// Any JSON value, as a picture or as words.

import { Card, cardName, parseCard } from "../../ui/card.js";
import { html } from "../../ui/html.js";
import { label } from "../../ui/words.js";

export const isRecord = (value) =>
  value !== null && typeof value === "object" && !Array.isArray(value);

// "as" and "ah" are words before they are cards.
export const isCard = (value) => Boolean(parseCard(value)) && !/^[a-z]+$/.test(value);

const SEAT_KEYS = /^(seats?|winners?)$|Seats?$/;

/** Whether an object has one entry for each seat, and no other. */
export const isBySeat = (value, seats) =>
  isRecord(value) &&
  Object.keys(value).length === seats.length &&
  seats.every((seat) => seat in value);

/** With `players`, which is `{name, seats}`, a seat is called by its player's name. */
export function inWords(value, players, key = "") {
  if (isCard(value)) return cardName(value);
  if (Array.isArray(value))
    return value.map((item) => inWords(item, players, key)).join(", ") || "none";
  if (players && isBySeat(value, players.seats)) {
    return players.seats
      .map((seat) => `${players.name(seat)} ${inWords(value[seat], players)}`)
      .join(", ");
  }
  if (isRecord(value)) {
    return Object.entries(value)
      .map(([key, item]) => `${label(key).toLowerCase()} ${inWords(item, players, key)}`)
      .join(", ");
  }
  if (SEAT_KEYS.test(key) && players?.seats.includes(value)) return players.name(value);
  if (typeof value === "boolean") return value ? "yes" : "no";
  return String(value ?? "none");
}

function Value({ value, name }) {
  if (isCard(value)) return html`<${Card} card=${value} />`;
  if (Array.isArray(value) && value.length) {
    const style = value.every(Array.isArray) ? "items rows" : "items";
    return html`<div class=${style}>
      ${value.map((item) => html`<div><${Value} value=${item} name=${name} /></div>`)}
    </div>`;
  }
  if (!isRecord(value)) return inWords(value);
  const { seat, card, ...rest } = value;
  if (seat !== undefined && isCard(card) && !Object.keys(rest).length) {
    return html`<div class="played">
      <${Card} card=${card} />
      <p class="aside">${name(seat)}</p>
    </div>`;
  }
  return html`<${Facts} entries=${Object.entries(value)} name=${name} />`;
}

export function Facts({ entries, name }) {
  return html`<dl class="facts">
    ${entries.map(
      ([key, value]) =>
        html`<div key=${key}>
          <dt class="aside">${label(key)}</dt>
          <dd><${Value} value=${value} name=${name} /></dd>
        </div>`,
    )}
  </dl>`;
}
