import { absence, Idle } from "../../table/chips.js";
import { Dock } from "../../table/dock.js";
import { Plate, Ring } from "../../table/ring.js";
import { Card } from "../../ui/card.js";
import { classes, html } from "../../ui/html.js";
import { number, signed } from "../../ui/words.js";
import { Ahead, usePlan } from "./ahead.js";
import { Betting } from "./betting.js";
import { ShowCards } from "./showing.js";
import { resultLines } from "./story.js";

const BOARD_SIZE = 5;

function Note({ view, place }) {
  const { seat } = place;
  if (view.result && place.dealtIn) {
    const hand = view.result.shown.find((shown) => shown.seat === seat)?.hand;
    const net = view.result.stacks.find((stack) => stack.seat === seat)?.net;
    if (view.result.winners.includes(seat))
      return html`<span key="won" class="bet won">${signed(net)}</span>`;
    return hand ?? absence(place);
  }
  const word = place.allIn
    ? "all in"
    : (place.lastAction ?? (absence(place) || (!place.dealtIn && view.pot > 0 && "next hand")));
  return html`${word}
  ${place.bet > 0 && html`<span key=${place.bet} class=${classes("bet", view.sweeping && "swept")}>${number(place.bet)}</span>`}`;
}

/** A null is a card that lies face down. */
function cardsAt(view, place) {
  if (!place.dealtIn) return [];
  if (place.seat === view.mySeat) return place.cards ?? [];
  if (place.showing.length) return [...place.showing, null].slice(0, 2);
  return place.folded ? [] : (place.cards ?? (view.result ? [] : [null, null]));
}

function Seat({ table, seat }) {
  const { view } = table;
  const place = view.places[seat];
  if (!place) return html`<${Plate} table=${table} seat=${seat} dim>leaving<//>`;
  const mine = seat === view.mySeat;
  const out = place.folded || !place.dealtIn;
  const cards = cardsAt(view, place);
  const isShowing = place.showing.length > 0;
  return html`<div
      class=${classes("hole", mine && "mine", out && !isShowing && "out", cards.some(Boolean) && "open")}
    >
      ${cards.map((card, index) => html`<${Card} key="${view.handNumber}.${index}" card=${card} />`)}
      ${mine && !out && view.myHandName && html`<span class="hand-name">${view.myHandName}</span>`}
    </div>
    <${Plate}
      table=${table}
      seat=${seat}
      marker=${seat === view.button && "Dealer button"}
      dim=${out}
      winner=${place.dealtIn && view.result?.winners.includes(seat)}
    >
      ${number(place.stack)}
    <//>
    <p class="note"><${Note} view=${view} place=${place} /></p>`;
}

function Pot({ table }) {
  const { result, pot, pots } = table.view;
  if (result)
    return html`<div class="pot">
      ${resultLines(result, table.name).map((line) => html`<p>${line}</p>`)}
    </div>`;
  const parts = pots.map(({ amount }, index) => `${index ? "side" : "main"} ${number(amount)}`);
  return html`<p class="pot">
    ${pot > 0 && html`Pot <b>${number(pot)}</b>`}
    ${parts.length > 1 && html` <span class="aside">${parts.join(" · ")}</span>`}
  </p>`;
}

export function Board({ table }) {
  const { view, prompt } = table;
  const planning = usePlan(table);
  const slots = Array.from({ length: BOARD_SIZE }, (_, index) => view.board[index]);
  return html`<${Ring}
      table=${table}
      wide
      draw=${(seat) => html`<${Seat} table=${table} seat=${seat} />`}
    >
      <div class="board" role="group" aria-label="Board">
        ${slots.map((card) => (card ? html`<${Card} card=${card} />` : html`<span class="card slot" />`))}
      </div>
      <${Pot} table=${table} />
    <//>
    <${Dock} table=${table}>
      <${Ahead} view=${view} ...${planning} />
      <${ShowCards} table=${table} />
      ${prompt ? html`<${Betting} key=${prompt.turn} table=${table} />` : html`<${Idle} table=${table} least=${1} />`}
    <//>`;
}
