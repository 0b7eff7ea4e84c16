import { absence, Idle, Stack } from "../../table/chips.js";
import { Dock, Hand, Status } from "../../table/dock.js";
import { Plate, Ring } from "../../table/ring.js";
import { Card, PlainCard } from "../../ui/card.js";
import { classes, html } from "../../ui/html.js";
import { count, number } from "../../ui/words.js";
import { matchResult, roundResult } from "./story.js";

const VALUES = Array.from({ length: 13 }, (_, index) => index + 1);

function Bid({ view, place }) {
  const { revealed } = view;
  const open = revealed?.bids.find(({ seat }) => seat === place.seat)?.card;
  const card = open ?? (place.seat === view.mySeat ? view.myBid : null);
  if (card)
    return html`<${PlainCard}
      text=${card}
      class=${classes(revealed?.winner === place.seat && "best")}
    />`;
  return place.hasBid && html`<${Card} />`;
}

function Seat({ table, seat }) {
  const { view } = table;
  const place = view.places[seat];
  if (!place) return html`<${Plate} table=${table} seat=${seat} dim>leaving<//>`;
  const winner = (view.revealed ?? view.result)?.winner === seat;
  return html`<div class="hole open"><${Bid} view=${view} place=${place} /></div>
    <${Plate} table=${table} seat=${seat} dim=${!place.dealtIn} winner=${winner}>
      <b class="said">${count(place.score, "point")}</b>
    <//>
    <p class="note">${absence(place) || (table.chips && count(place.stack, "chip"))}</p>`;
}

function Middle({ table }) {
  const { revealed, prize, result, pot, settings } = table.view;
  if (result && !revealed)
    return html`<h2 class="large">${matchResult(result, table.name, table.chips)}</h2>`;
  const offered = revealed?.prize ?? prize;
  const reward = table.chips ? `takes the pot${pot ? ` of ${number(pot)}` : ""}` : "wins";
  const goal = `First to ${count(settings.scoreTarget, "point")} ${reward}`;
  return html`${offered && html`<div class="prize" role="group" aria-label="Prize"><${PlainCard} key=${offered} text=${offered} /></div>`}
    <p class="pot">${revealed ? roundResult(revealed, table.name) : goal}</p>
    <p class="aside">The highest bid that nobody ties scores the prize.</p>`;
}

export function Board({ table }) {
  const { view, prompt, act } = table;
  const mine = view.places[view.mySeat];
  const playing = mine?.dealtIn && (view.revealed || !view.result);
  return html`<${Ring}
      table=${table}
      wide
      draw=${(seat) => html`<${Seat} table=${table} seat=${seat} />`}
    >
      <${Middle} table=${table} />
    <//>
    <${Dock} table=${table}>
      ${
        prompt
          ? html`<${Status} urgent>${`Bid in secret for ${count(view.prize, "point")}`}<//>`
          : html`<${Idle} table=${table} least=${view.settings.minBuyIn} />`
      }
      ${
        playing &&
        html`<${Hand}
          cards=${mine.cards.filter((card) => card !== view.myBid)}
          legal=${prompt?.legal.map(({ card }) => card)}
          onPick=${(card) => act({ type: "bid", card })}
        />`
      }
    <//>`;
}

function Left({ name, values }) {
  return html`<div>
    <p class="hint clip">${name}</p>
    <p class="values" role="img" aria-label=${values.join(", ") || "none"}>
      ${VALUES.map((value) => html`<span>${values.includes(value) && value}</span>`)}
    </p>
  </div>`;
}

export function Summary({ table }) {
  const { places, rounds, mySeat, phase } = table.view;
  const rivals = places.filter((place) => place?.dealtIn && place.seat !== mySeat);
  const prizes = VALUES.filter((value) => !rounds.some(({ prize }) => prize === value));
  return html`<section class="panel stack counting" aria-label="Cards left" tabindex="0">
      <p class="hint">
        Arena is Goofspiel. Each card is bid once, so it pays to count what is left.
      </p>
      ${phase !== "waiting" && html`<${Left} name="Prizes left" values=${prizes} />`}
      ${rivals.map(({ seat, cards }) => html`<${Left} name=${table.name(seat)} values=${cards} />`)}
    </section>
    <${Stack} table=${table} />`;
}
