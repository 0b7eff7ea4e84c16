import { ChooseCards, Dock, Hand, Status, Waiting } from "../../table/dock.js";
import { Plate, Ring, spotOf } from "../../table/ring.js";
import { Card } from "../../ui/card.js";
import { classes, html } from "../../ui/html.js";
import { attempt } from "../../ui/toasts.js";
import { count } from "../../ui/words.js";
import { Bidding } from "./bidding.js";
import { useReceived } from "./received.js";
import { goal } from "./rules.js";
import { GameResult, HandResult, ScoreStrip } from "./scores.js";
import { biddersOf, bidWord, partnerOf, teamOf } from "./teams.js";

const FACE_DOWN = Array(13).fill(null);

function standing(view, seat) {
  const bid = view.bids[seat];
  const tricks = count(view.tricksWon[seat], "trick");
  const addsUp = view.rules.bidding === "individual";
  if (view.phase !== "bidding") {
    if (typeof bid === "string") return `${bidWord(bid)} · ${tricks}`;
    return addsUp ? `${view.tricksWon[seat]} of ${bid}` : tricks;
  }
  if (bid === null) return seat === partnerOf(view.mySeat) && view.mySeat ? "partner" : "to bid";
  const [first, second] = biddersOf(view, teamOf(seat));
  const forTeam =
    !addsUp && seat === second && typeof bid === "number" && typeof view.bids[first] === "number";
  return html`<b class="said">${forTeam ? "team" : "bids"} ${bidWord(bid)}</b>`;
}

function Trick({ table }) {
  const { currentTrick, takenTrick } = table.view;
  return html`<div
    class="trick"
    role="group"
    aria-label="Trick"
    data-taken=${takenTrick && spotOf(table, takenTrick.winnerSeat)}
  >
    ${(takenTrick?.plays ?? currentTrick).map(
      ({ seat, card }) =>
        html`<${Card}
          key=${card.rank + card.suit}
          card=${card}
          class=${classes(`from-${spotOf(table, seat)}`, seat === takenTrick?.winnerSeat && "best")}
        />`,
    )}
  </div>`;
}

function Middle({ table }) {
  const { view } = table;
  if (view.table.finished) return html`<${GameResult} view=${view} />`;
  if (view.scored) return html`<${HandResult} view=${view} />`;
  if (view.phase === "bidding") {
    return html`<h2>Hand ${view.handNumber}</h2>
      <p class="aside">${`Spades are trumps. ${goal(view.rules)}`}</p>`;
  }
  if (view.phase === "blind_nil_exchange") {
    return html`<h2>Blind nil</h2>
      <p class="aside">The bidder and their partner swap two cards.</p>`;
  }
  return html`<${Trick} table=${table} />`;
}

function Move({ table }) {
  const { view, prompt, act } = table;
  const received = useReceived(view);
  const entry = prompt?.legal[0];
  if (entry?.type === "exchange") {
    const partner = table.name(partnerOf(view.mySeat));
    const advice =
      view.blindNilExchange.currentBlindNilSeat === view.mySeat
        ? `Pass ${partner} the two cards most likely to win you a trick.`
        : `Pass ${partner} two low cards. You get theirs afterwards.`;
    return html`<${Status} urgent>${advice}<//>
      <${ChooseCards} key=${prompt.turn} entry=${entry} text="Pass two cards" act=${act} />`;
  }
  const legal = entry?.type === "play" && prompt.legal.map(({ card }) => card);
  const mayLook = view.blindNilEligible && view.bids[view.mySeat] === null;
  let above = html`<${Waiting} table=${table} />`;
  if (entry?.type === "bid") above = html`<${Bidding} table=${table} />`;
  else if (legal)
    above = html`<${Status} urgent>${view.currentTrick.length ? "Your turn" : "Your lead"}<//>`;
  else if (view.takenTrick)
    above = html`<${Status}>${table.name(view.takenTrick.winnerSeat)} takes the trick<//>`;
  else if (view.scored) above = html`<${Status}>Scoring the hand<//>`;
  else if (mayLook) {
    above = html`<${Status}>You may bid blind nil, so your cards are face down.<//>
      <button onClick=${attempt(() => table.call("reveal-hand"))}>Look at my cards</button>`;
  }
  return html`${above}
  ${view.mySeat && html`<${Hand} cards=${view.myHand ?? FACE_DOWN} legal=${legal || null} fresh=${received} onPick=${(card) => act({ type: "play", card })} />`}`;
}

export function Board({ table }) {
  const { view } = table;
  const draw = (seat) =>
    html`<${Plate}
      table=${table}
      seat=${seat}
      marker=${seat === view.dealerSeat && "Dealer"}
      winner=${seat === view.takenTrick?.winnerSeat}
    >
      ${standing(view, seat)}
    <//>`;
  return html`<${ScoreStrip} view=${view} />
    <${Ring} table=${table} draw=${draw}><${Middle} table=${table} /><//>
    <${Dock} table=${table}><${Move} table=${table} /><//>`;
}
