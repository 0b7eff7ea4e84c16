// The board of Hearts. The server finds it because it lies beside hearts.py, with the same name.

import { Card, ChooseCards, Dock, Hand, Plate, Ring, Status, Waiting } from "/app/board.js";
import { cardName, classes, html, payloadOf, spotOf, still } from "/app/board.js";

const TRICK_MS = 1300;
const SCORE_MS = 3500;
const PASS_STEPS = { left: 1, across: 2, right: 3 };

const points = (number) => `${number} ${number === 1 ? "point" : "points"}`;

export function Board({ table }) {
  const { view } = table;
  const winners = view.table.finished ? view.table.winners : [view.taken?.seat];
  const draw = (seat) =>
    html`<${Plate} table=${table} seat=${seat} winner=${winners.includes(seat)}>
      ${points(view.scores[seat])}
      ${
        view.phase === "playing" &&
        view.pointsThisHand[seat] > 0 &&
        html` <b class="said" title="Taken in this hand">+${view.pointsThisHand[seat]}</b>`
      }
    <//>`;
  return html`<p class="aside hearts-heading">
      <span>Hand ${view.handNumber}</span>
      <span>${view.heartsBroken ? "Hearts are broken" : "Hearts are not broken"}</span>
    </p>
    <${Ring} table=${table} draw=${draw}><${Middle} table=${table} /><//>
    <${Dock} table=${table}><${Move} table=${table} /><//>`;
}

function Middle({ table }) {
  const { view, name } = table;
  const { finished, winners, settings } = view.table;
  if (finished) {
    const who = winners.map((seat) => (seat === view.mySeat ? "You" : name(seat))).join(" and ");
    const verb = winners.length > 1 || winners[0] === view.mySeat ? "win" : "wins";
    return html`<h2 class="large">${who} ${verb}</h2>
      <p class="aside">with ${points(view.scores[winners[0]])}</p>`;
  }
  if (view.phase === "scored") {
    return html`<h2>Hand ${view.handNumber}</h2>
      ${Object.entries(view.pointsThisHand).map(
        ([seat, taken]) =>
          html`<p class="hearts-result"><span class="clip">${name(seat)}</span><b>+${taken}</b></p>`,
      )}`;
  }
  if (view.phase === "passing") {
    return html`<h2>Pass ${view.passDirection}</h2>
      <p class="aside">
        A heart costs 1 point, and the queen of spades 13. The game ends at ${settings.losingScore}.
      </p>`;
  }
  return html`<div class="hearts-trick" role="group" aria-label="Trick">
    ${view.trick.map(
      ({ seat, card }) =>
        html`<${Card}
          key=${card}
          card=${card}
          class=${classes(`by-${spotOf(table, seat)}`, seat === view.taken?.seat && "best")}
        />`,
    )}
  </div>`;
}

function Move({ table }) {
  const { view, prompt, act, seats, name } = table;
  const [first] = prompt?.legal ?? [];
  if (first?.type === "pass") {
    const mine = seats.findIndex(({ seat }) => seat === view.mySeat);
    const taker = seats[(mine + PASS_STEPS[view.passDirection]) % seats.length].seat;
    return html`<${Status} urgent>Choose three cards for ${name(taker)}<//>
      <${ChooseCards} key=${prompt.turn} entry=${first} text="Pass 3 cards" act=${act} />`;
  }
  let status = html`<${Waiting} table=${table} />`;
  if (prompt) status = html`<${Status} urgent>${view.trick.length ? "Your turn" : "Your lead"}<//>`;
  else if (view.taken) status = html`<${Status}>${takes(view.taken, name)}<//>`;
  return html`${status}
  ${
    view.hand &&
    html`<${Hand}
      cards=${view.hand}
      legal=${prompt?.legal.map(({ card }) => card)}
      onPick=${(card) => act({ type: "play", card })}
    />`
  }`;
}

const takes = (taken, name) =>
  `${name(taken.seat)} takes ${taken.points ? points(taken.points) : "the trick"}`;

/** The server clears a full trick at once, so it is put back for a moment, and a score is held. */
export function scenes(view, events, before) {
  const taken = payloadOf(events, "TRICK_TAKEN");
  if (!taken) return [{ view }];
  const full = { trick: view.lastTrick, taken, hand: view.hand };
  const trick = { view: still(before, full), hold: TRICK_MS };
  if (!payloadOf(events, "HAND_SCORED")) return [trick, { view }];
  const score = still(view, { phase: "scored" });
  return [trick, { view: score, hold: SCORE_MS }, ...(view.table.finished ? [{ view }] : [])];
}

export function narrate({ type, payload }, name) {
  switch (type) {
    case "HAND_DEALT":
      return "The cards are dealt.";
    case "CARDS_PASSED":
      return `${name(payload.seat)} passes three cards.`;
    case "CARDS_RECEIVED":
      return `You are passed the ${payload.cards.map(cardName).join(", the ")}.`;
    case "CARD_PLAYED":
      return `${name(payload.seat)} plays the ${cardName(payload.card)}.`;
    case "TRICK_TAKEN":
      return `${takes(payload, name)}.`;
  }
}

export const outcome = (hand, name) =>
  Object.entries(hand.points)
    .map(([seat, taken]) => `${name(seat)} +${taken}`)
    .join(", ");

export const styles = `
  .hearts-heading, .hearts-result { display: flex; justify-content: space-between; gap: 12px; }
  .hearts-result { width: min(200px, 36vw); }
  .hearts-trick {
    --card-width: min(clamp(44px, 10.5vh, 96px), (56vw - 36px) / 3.2);
    display: grid;
    place-items: center;
    width: calc(var(--card-width) * 3.2);
    height: calc(var(--card-width) * 2.92);
  }
  .hearts-trick .card { grid-area: 1 / 1; }
  .hearts-trick .by-b { transform: translateY(52.5%); }
  .hearts-trick .by-t { transform: translateY(-52.5%); }
  .hearts-trick .by-l { transform: translateX(-108%); }
  .hearts-trick .by-r { transform: translateX(108%); }
`;
