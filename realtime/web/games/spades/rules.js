// A table's house rules, in words.

import { html } from "../../ui/html.js";
import { count, number } from "../../ui/words.js";

const JOKERS = {
  two: "Two jokers are the top trumps, in place of the twos of clubs and diamonds.",
  deuce:
    "The top trumps are two jokers and then the two of spades. The twos of clubs and diamonds are out.",
};

/** Before the first deal there are only the host's choices. `info` is the game's row in /games. */
export function rulesFrom(settings, { settingsSchema }) {
  const preset = settingsSchema.$defs.SpadesSettings.properties.rules;
  return { ...preset["x-presets"][settings.rules ?? preset.default], ...settings };
}

const rulesAt = ({ view, info }) => view.rules ?? rulesFrom(view.table.settings, info);

export const goal = ({ targetScore, maxHands }) =>
  `First team to ${number(targetScore)} wins${maxHands ? `, or the leader after ${count(maxHands, "hand")}` : ""}.`;

const sentences = (rules) => [
  goal(rules),
  rules.losingScore && `A team that falls to ${number(rules.losingScore)} loses.`,
  rules.bidding === "team"
    ? "The second partner to bid names the team’s total."
    : "Partners’ bids add up.",
  rules.minimumBid && `A team must bid ${rules.minimumBid} at least.`,
  `Nil wins or loses ${number(rules.nilPoints)}. A failed nil’s tricks ${rules.failedNilCounts ? "help" : "do not help"} the partner.`,
  rules.blindNil ? "A team 100 behind may bid blind nil, for double." : "There is no blind nil.",
  rules.bagLimit ? `Every ${count(rules.bagLimit, "bag")} cost 100.` : "Bags cost nothing.",
  rules.tenFor200 && "Making a bid of ten or more scores 200.",
  `The first trick ${rules.firstTrickSpades ? "may" : "may not"} be trumped.`,
  JOKERS[rules.jokers],
];

export const RuleList = ({ rules, open }) =>
  html`<details class="rules" open=${open}>
    <summary>House rules</summary>
    <ul>
      ${sentences(rules).map((text) => text && html`<li>${text}</li>`)}
    </ul>
  </details>`;

export const Rules = ({ table }) =>
  html`<div class="panel">
    <${RuleList} rules=${rulesAt(table)} open=${table.view.table.status === "waiting"} />
  </div>`;

export function terms(table) {
  const { targetScore, maxHands, bidding, jokers } = rulesAt(table);
  return [
    `to ${number(targetScore)}`,
    maxHands && count(maxHands, "hand"),
    bidding === "team" && "team bids",
    jokers !== "none" && "jokers",
  ];
}
