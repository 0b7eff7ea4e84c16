// Leaving a table, after being told what it costs.

import { go } from "../state/route.js";
import { Dialog } from "../ui/dialog.js";
import { Form, useTask } from "../ui/form.js";
import { html, useEffect, useState } from "../ui/html.js";
import { count, number } from "../ui/words.js";
import { closesOnLeaving, departureOf, isMatchOn, otherPlayers, roundWord } from "./standing.js";

function chipsWarning(view, shown) {
  const { chips = 0, atStake = 0 } = view.table.onLeaving ?? {};
  const place = view.places?.[view.mySeat];
  if (closesOnLeaving(view)) {
    const returned = `You take ${count(chips + atStake, "chip")}${atStake ? `, with the ${number(atStake)} that you have in the pot` : ""}.`;
    return `Nobody else is here, so the table closes and its links stop working. ${place ? returned : ""}`;
  }
  const taken = `you take ${count(chips, "chip")}`;
  if (!atStake) return chips < shown.table.onLeaving?.chips && `Play has moved on: ${taken}.`;
  if (place?.allIn)
    return `You are all in for ${number(atStake)}. Your hand stays in, and you are paid whatever it wins${chips ? `, with your other ${number(chips)}` : ""}.`;
  // The server checks for a poker player who has left, so their hand may still win.
  const mayWin = view.gameType === "poker" && !place?.folded;
  const unless = mayWin ? ", unless your hand wins with no bet to call" : "";
  return `If you leave now, ${taken} and give up the ${number(atStake)} that you have in the pot${unless}.`;
}

function matchWarning(view) {
  const inPlay = view.mySeat !== null && isMatchOn(view);
  // A host who watches keeps a waiting room open.
  const last = !otherPlayers(view).length && (view.isHost || view.table.status !== "waiting");
  if (inPlay)
    return `You lose this game${last ? ", and the table ends" : ", and a bot takes your seat"}.`;
  return last && "Nobody else is seated, so the table ends and its links stop working.";
}

export function Leave({ feed }) {
  // What is on show may be some seconds old.
  const view = feed.latest;
  const [asking, setAsking] = useState(false);
  const warning =
    view.table.status === "active" ? chipsWarning(view, feed.view) : matchWarning(view);
  const { chips, atStake } = view.table.onLeaving ?? {};
  const task = useTask(async ({ afterHand }) => {
    try {
      if (afterHand) await feed.leaveAfterHand();
      else await feed.leave({ expect: chips }).then(() => go("/"));
      setAsking(false);
    } catch (error) {
      setAsking(true);
      throw error;
    }
  });
  useEffect(() => (asking ? feed.pause() : undefined), [asking]);

  const mayWait = atStake > 0 && !departureOf(view, view.mySeat);
  return html`<button
      class="small"
      aria-busy=${task.busy}
      onClick=${() => (warning ? setAsking(true) : task.run({}))}
    >
      Leave table
    </button>
    ${
      asking &&
      html`<${Dialog} title="Leave table?" onClose=${() => setAsking(false)}>
        <${Form} task=${task} submit=${atStake ? "Leave now" : "Leave table"} secondary=${mayWait}>
          <p>${warning || (chips !== undefined && `You take ${count(chips, "chip")}.`)}</p>
          ${
            mayWait &&
            html`<button
              type="button"
              class="primary"
              onClick=${() => task.run({ afterHand: true })}
            >
              Leave after this ${roundWord(view)}
            </button>`
          }
        <//>
      <//>`
    }`;
}
