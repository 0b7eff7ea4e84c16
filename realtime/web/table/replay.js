// Stepping through a finished hand.
//
// A game's picture of a moment is `{middle: {cards, note}, seats: {SEAT: {cards, note}}}`.

import { useRemote } from "../net/remote.js";
import { Dialog } from "../ui/dialog.js";
import { classes, html, useMemo, useState } from "../ui/html.js";
import { Pending } from "../ui/screen.js";
import { Face } from "./dock.js";

function stepsOf({ game, view, chips }, hand, name) {
  const picture = game.replay(hand, view);
  const seats = hand.dealtIn.map(({ seat }) => seat);
  return hand.events
    .map((event) => ({
      ...structuredClone(picture(event)),
      caption: game.narrate(event, name, seats, chips),
    }))
    .filter(({ caption }) => caption);
}

const Cards = ({ cards = [] }) =>
  html`<div class="cards">${cards.map((card) => html`<${Face} card=${card} />`)}</div>`;

function Steps({ table, hand, name }) {
  const steps = useMemo(() => stepsOf(table, hand, name), [hand]);
  const [at, setAt] = useState(0);
  if (!steps.length) return html`<p class="empty">Nothing was announced in this hand.</p>`;
  const { caption, middle, seats } = steps[at];
  const longHands = Object.values(steps[0].seats).some(({ cards }) => cards?.length > 2);
  const move = (by) => setAt((now) => Math.min(steps.length - 1, Math.max(0, now + by)));
  const onKeyDown = ({ key, target }) =>
    target.matches("input") || move({ ArrowLeft: -1, ArrowRight: 1 }[key] ?? 0);
  return html`<div class="row" data-repeats onKeyDown=${onKeyDown}>
      <button onClick=${() => move(-1)}>Back</button>
      <input
        class="grow"
        type="range"
        aria-label="Step"
        max=${steps.length - 1}
        value=${at}
        onInput=${(event) => setAt(+event.target.value)}
      />
      <button class="primary" ref=${focusOnce} onClick=${() => move(1)}>Next</button>
    </div>
    <p class="caption" aria-live="polite">
      <span class="hint">${at + 1}/${steps.length}</span> ${caption}
    </p>
    <div class="felt">
      <div class="replay-middle">
        <${Cards} cards=${middle.cards} />
        <p>${middle.note}</p>
      </div>
      <div class=${classes("replay-seats", longHands && "long")}>
        ${
          Object.keys(seats).length > 0 &&
          hand.dealtIn.map(
            ({ seat }) =>
              html`<div class="replay-seat">
                <div>
                  <p class="clip"><b>${name(seat)}</b></p>
                  <p class="aside">${seats[seat]?.note}</p>
                </div>
                <${Cards} cards=${seats[seat]?.cards} />
              </div>`,
          )
        }
      </div>
    </div>`;
}

// Preact calls a ref again only when the function changes, and this one never does.
const focusOnce = (element) => queueMicrotask(() => element?.focus());

export function Replay({ table, number, name, onClose }) {
  const hand = useRemote(`/tables/${table.id}/hands/${number}`);
  return html`<${Dialog} title="Hand ${number}" class="pinned replay" onClose=${onClose}>
    ${hand.data ? html`<${Steps} table=${table} hand=${hand.data} name=${name} />` : html`<${Pending} ...${hand} />`}
  <//>`;
}
