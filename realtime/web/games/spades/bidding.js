import { Status } from "../../table/dock.js";
import { html } from "../../ui/html.js";
import { bidWord, partnerOf } from "./teams.js";

/** The question, and what the answer will mean. */
function explain({ view, name }) {
  const partner = name(partnerOf(view.mySeat));
  const theirs = view.bids[partnerOf(view.mySeat)];
  if (view.rules.bidding === "individual") {
    const known =
      theirs === null
        ? `${partner}’s bid is added to yours.`
        : `${partner} bid ${bidWord(theirs)}.`;
    return ["How many tricks will you take?", known];
  }
  if (theirs === null) {
    return [
      "How many tricks can you take?",
      `${partner} hears this, then names your team’s total.`,
    ];
  }
  if (typeof theirs === "string") {
    return [
      "How many tricks will your team take?",
      `${partner} bid ${bidWord(theirs)}, so your number is the target.`,
    ];
  }
  return ["How many tricks will your team take?", `${partner} counts on ${theirs}: add yours.`];
}

export function Bidding({ table }) {
  const { view, prompt, act } = table;
  const { bidding, nilPoints, minimumBid } = view.rules;
  const button = (action, text, style) =>
    html`<button class=${style} onClick=${() => act(action)}>${text}</button>`;
  const reveal = prompt.legal.find(({ type }) => type === "reveal");
  const blind = prompt.legal.find(({ bid }) => bid === "blind_nil");
  if (reveal) {
    return html`<${Status} urgent
        >${blind ? "Bid blind nil, or look first?" : "Look at your cards to bid."}<//
      >
      ${blind && html`<p class="aside">${`Unseen, promise to take no trick, to win or lose ${2 * nilPoints}. You then swap two cards with your partner.`}</p>`}
      <div class="row">
        ${button(reveal, "Look at my cards", "go")} ${blind && button(blind, "Blind nil")}
      </div>`;
  }
  const [question, meaning] = explain(table);
  // Where bids add up, 0 is nil by another name.
  const bids = prompt.legal.filter(({ bid }) => bid !== 0 || bidding === "team");
  const notes = [
    meaning,
    minimumBid && `Your team must bid ${minimumBid} at least.`,
    bids.some(({ bid }) => bid === "nil") && `Nil means no trick for you, for ${nilPoints} points.`,
  ];
  return html`<${Status} urgent>${question}<//>
    <p class="aside">${notes.filter(Boolean).join(" ")}</p>
    <div class="bids" role="group" aria-label="Bids">
      ${bids.map((action) => (action.bid === "nil" ? button(action, "Nil", "nil") : button(action, action.bid)))}
    </div>`;
}
