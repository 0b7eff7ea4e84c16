import { Card } from "../../ui/card.js";
import { html } from "../../ui/html.js";
import { count, number, signed } from "../../ui/words.js";
import { biddersOf, nilsOf, teamName, teamOf, teamsFor, tricksOf } from "./teams.js";

/** With the bag penalty, which `scoreDelta` leaves out. */
export const change = (hand, team) => hand.scoresAfter[team] - hand.scoresBefore[team];

function account(hand, team, rules) {
  const { teamBids, bids, bagPenalty } = hand;
  const [counted, wasted] = tricksOf(hand, team, rules);
  const contract = [teamBids[team] ?? [], nilsOf(bids, team)].flat().join(" + ");
  const took = `took\u00a0${counted}${wasted ? `\u00a0+\u00a0${wasted}` : ""}`;
  return `bid ${contract}, ${took}${bagPenalty[team] ? `, ${number(-100 * bagPenalty[team])} for bags` : ""}`;
}

function progress(view, team) {
  if (view.phase === "bidding") return "bidding";
  // A spectator's view has no team bids, so they are worked out from the players'.
  const named = biddersOf(view, team)
    .map((seat) => view.bids[seat])
    .filter(Number.isInteger);
  if (!named.length) return "double nil";
  const target = view.rules.bidding === "team" ? named.at(-1) : named[0] + (named[1] ?? 0);
  const [tricks] = tricksOf(view, team, view.rules);
  return `${tricks} of ${count(target, "trick")}`;
}

export function ScoreStrip({ view }) {
  return html`<div class="score-strip">
    ${teamsFor(view).map(
      (team) =>
        html`<div>
          <p>${teamName(view, team)} <b>${number(view.scores[team])}</b></p>
          <p class="aside">${progress(view, team)} · ${count(view.bags[team], "bag")}</p>
        </div>`,
    )}
  </div>`;
}

export function HandResult({ view }) {
  const hand = view.handHistory.at(-1);
  return html`<h2>Hand ${hand.handNumber}</h2>
    ${teamsFor(view).map(
      (team) =>
        html`<div>
          <p class="large">${teamName(view, team)} ${signed(change(hand, team))}</p>
          <p class="aside">${account(hand, team, view.rules)}</p>
        </div>`,
    )}`;
}

export function GameResult({ view }) {
  const winner = view.winner ?? (view.scores.ns > view.scores.ew ? "ns" : "ew");
  let verdict = `${teamName(view, winner)} win`;
  if (view.mySeat) verdict = teamOf(view.mySeat) === winner ? "You win" : "They win";
  const scores = [winner, winner === "ns" ? "ew" : "ns"].map((team) => number(view.scores[team]));
  return html`<h2 class="large">${verdict}</h2>
    <p>${scores.join(" to ")}</p>`;
}

function Sheet({ view }) {
  const teams = teamsFor(view);
  const cell = (hand, team) =>
    html`<td>
      <b>${number(hand.scoresAfter[team])}</b>
      <span class="hint">${` (${signed(change(hand, team))})`}</span>
      <p class="hint">${account(hand, team, view.rules)}</p>
    </td>`;
  return html`<div class="sheet-scroll" tabindex="0" role="group" aria-label="Scores by hand">
    <table>
      <thead>
        <tr>
          <th>Hand</th>
          ${teams.map((team) => html`<th>${teamName(view, team)}</th>`)}
        </tr>
      </thead>
      <tbody>
        ${view.handHistory.map(
          (hand) =>
            html`<tr>
              <td>${hand.handNumber}</td>
              ${teams.map((team) => cell(hand, team))}
            </tr>`,
        )}
      </tbody>
    </table>
  </div>`;
}

export function Summary({ table }) {
  const { view } = table;
  const last = view.completedTricks?.at(-1);
  return html`<section class="panel stack" aria-label="Score sheet">
    <h2>Score sheet</h2>
    ${
      view.handHistory.length > 0
        ? html`<${Sheet} view=${view} />`
        : html`<p class="hint">
            Make your team’s bid for 10 points a trick, or miss it and lose as much. Each extra
            trick is 1 point and a bag.
          </p>`
    }
    ${
      last &&
      html`<div role="group" aria-label="Last trick">
        <p class="hint clip">Last trick, taken by ${table.name(last.winner)}</p>
        <div class="last-trick">
          ${last.plays.map(
            ({ seat, card }) =>
              html`<div>
                <${Card} card=${card} class=${seat === last.winner && "best"} />
                <p class="hint clip" title=${table.name(seat)}>${table.name(seat)}</p>
              </div>`,
          )}
        </div>
      </div>`
    }
  </section>`;
}
