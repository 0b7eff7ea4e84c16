// The strip under the seats, where a player is told what is wanted and does it.

import { Card, parseCard, PlainCard } from "../ui/card.js";
import { classes, html, useLayoutEffect, useRef, useState } from "../ui/html.js";
import { attempt } from "../ui/toasts.js";
import { inSeries } from "../ui/words.js";
import { comingUp } from "./announcements.js";
import { departureOf, playersOf } from "./standing.js";

const STEPS = { ArrowRight: 1, ArrowLeft: -1 };

export function Dock({ table, children }) {
  const element = useRef();
  // The dock itself takes the focus, not a button: a stray Enter must not make a move.
  useLayoutEffect(() => {
    const busy =
      document.activeElement.closest(".side :is(input, select)") ||
      document.querySelector("dialog[open]");
    if (!table.prompt || busy) return;
    element.current.focus({ preventScroll: true });
    element.current.scrollIntoView({ block: "nearest" });
  }, [table.prompt?.turn]);

  function onKeyDown(event) {
    const step = STEPS[event.key];
    if (!step || event.altKey || event.metaKey || event.target.matches("input")) return;
    event.preventDefault();
    const buttons = [...element.current.querySelectorAll("button:enabled")];
    const at = buttons.indexOf(event.target);
    buttons.at(at < 0 ? Math.min(step, 0) : (at + step) % buttons.length)?.focus();
  }
  return html`<section
    class="dock"
    aria-label="Your move"
    tabindex="-1"
    ref=${element}
    onKeyDown=${onKeyDown}
  >
    ${table.view.table.finished ? html`<${table.controlled?.GameOver ?? PlayAgain} table=${table} />` : children}
    ${table.view.table.mayCallClock && html`<button onClick=${attempt(() => table.call("call-clock"))}>Call the clock</button>`}
    <${ComingUp} table=${table} />
  </section>`;
}

function ComingUp({ table }) {
  const { view } = table;
  const notices = comingUp(view);
  const mayStay = !view.table.ending && departureOf(view, view.mySeat) === "after_hand";
  return html`<div class="coming-up" role="status">
    ${notices.length > 0 && html`<p>${notices.join(" ")}</p>`}
    ${mayStay && html`<button class="small" onClick=${attempt(() => table.call("stay"))}>Stay</button>`}
    ${view.table.mayResume && html`<button class="go" onClick=${attempt(() => table.call("resume"))}>Resume</button>`}
  </div>`;
}

function PlayAgain({ table }) {
  const { view, name, call } = table;
  const { playAgain, away } = view.table;
  const button = (text, action, body, style) =>
    html`<button class=${style} onClick=${attempt(() => call(action, body))}>${text}</button>`;
  const hasAsked = playAgain.includes(view.mySeat);
  const undecided = playersOf(view)
    .map(({ seat }) => seat)
    .filter((seat) => !playAgain.includes(seat) && !away.includes(seat));
  let status = "The game is over.";
  if (hasAsked && undecided.length) status = `Waiting for ${inSeries(undecided.map(name))}.`;
  else if (playAgain.length) status = `${inSeries(playAgain.map(name))} would play again.`;
  const mayAsk = view.mySeat !== null && !hasAsked;
  return html`<${Status}>${status}<//>
    <div class="row">
      ${mayAsk && button("Play again", "play-again", {}, "go")}
      ${view.isHost && !mayAsk && button("Start now", "rematch")}
      ${view.isHost && button("Change seats", "rematch", { wait: true })}
    </div>`;
}

export const Status = ({ urgent, children }) =>
  html`<p class=${classes("status", urgent && "urgent")}>${children}</p>`;

/** Whose move it is, for when it is not the viewer's. */
export function Waiting({ table }) {
  const due = table.view.table.toAct.filter(({ seat }) => seat !== table.view.mySeat);
  const who = due.length === 1 ? table.name(due[0].seat) : `${due.length} players`;
  const { away, standIns } = table.view.table;
  const gone = due.length === 1 && away.includes(due[0].seat) && !standIns.includes(due[0].seat);
  return html`<${Status}
    >${due.length > 0 && `Waiting for ${who}${gone ? ", who is away" : ""}`}<//
  >`;
}

/** A playing card, or any other value on a blank one. */
export const Face = ({ card }) =>
  card === null || parseCard(card)
    ? html`<${Card} card=${card} />`
    : html`<${PlainCard} text=${typeof card === "object" ? JSON.stringify(card) : String(card)} />`;

export const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

/** Cards side by side. While `legal` is given, those in it can be picked and the rest are dimmed. */
export function Hand({ cards, legal, chosen = [], fresh = [], onPick }) {
  return html`<div class=${classes("hand", legal && "asking")} role="group" aria-label="Your cards">
    ${cards.map(
      (card, index) =>
        html`<button
          key=${card === null ? index : JSON.stringify(card)}
          type="button"
          disabled=${!legal?.some((other) => same(card, other))}
          aria-pressed=${chosen.includes(index) || undefined}
          onClick=${() => onPick(card, index)}
        >
          <${Face} card=${card} />
          ${fresh.includes(card) && html`<span class="badge gold">new</span>`}
        </button>`,
    )}
  </div>`;
}

/** Answers an entry of `legal` that has `choose` and `from`. */
export function ChooseCards({ entry: { choose, from, ...action }, text, act }) {
  const [chosen, setChosen] = useState([]);
  const toggle = (card, index) =>
    setChosen(
      chosen.includes(index)
        ? chosen.filter((other) => other !== index)
        : [...chosen, index].slice(-choose),
    );
  const confirm = () => act({ ...action, cards: chosen.map((index) => from[index]) });
  return html`<${Hand} cards=${from} legal=${from} chosen=${chosen} onPick=${toggle} />
    <button class="go" disabled=${chosen.length !== choose} onClick=${confirm}>${text}</button>`;
}
