// The dialogs about people: inviting them, moving to another device, and freeing a seat.

import { Dialog } from "../ui/dialog.js";
import { Field, Form, useTask } from "../ui/form.js";
import { html, useEffect, useRef, useState } from "../ui/html.js";
import { count, seatLabel } from "../ui/words.js";
import { text } from "./json.js";
import { allSeats, freeSeats, nameOf, people, seatOf } from "./seats.js";

const MINUTE_MS = 60_000;
const ABSENCE_MS = 5 * MINUTE_MS;

export const link = ({ lobby }, seat = null) =>
  `${location.origin}/play?lobby=${lobby}${seat === null ? "" : `&seat=${seat}`}`;

function Link({ name, url }) {
  const [outcome, setOutcome] = useState("Copy");
  const row = useRef();
  // A page on plain HTTP has no clipboard, so the link is selected as well.
  async function copy() {
    row.current.querySelector("input").select();
    try {
      await navigator.clipboard.writeText(url);
      setOutcome("Copied");
    } catch {
      setOutcome("Selected");
    }
  }
  return html`<div class="link" ref=${row}>
    <${Field} label=${name} readonly value=${url} onFocus=${(event) => event.target.select()} />
    <button aria-label="${outcome}: ${name}" aria-live="polite" onClick=${copy}>${outcome}</button>
  </div>`;
}

export function InviteDialog({ table, onClose }) {
  const state = table.state.get();
  const seats = freeSeats(state);
  const hasSeats = allSeats(state).length > 0;
  return html`<${Dialog} title="Invite players" onClose=${onClose}>
    ${seats.map((seat) => html`<${Link} key=${seat} name=${seatLabel(seat)} url=${link(table, seat)} />`)}
    <${Link} name=${hasSeats ? "Without a seat" : "This table"} url=${link(table)} />
    <p class="hint">
      ${hasSeats ? "Once every seat is taken, anybody else can only watch." : "Anybody who has this link can play."}
    </p>
  <//>`;
}

function DeviceLink({ table }) {
  const task = useTask(async () => (await table.act({ do: "link" }).answer).token);
  if (!task.result) {
    return html`<button aria-busy=${task.busy} onClick=${task.run}>Move to another device</button>`;
  }
  return html`<${Link} name="Open on the other device" url="${link(table)}#link=${task.result}" />
    <p class="hint">
      Whoever opens this gets your seat and your hand, so keep it to yourself. It works once, within
      ten minutes.
    </p>`;
}

export function YouDialog({ table, onClose }) {
  const current = text(table.state.get().players[table.me]?.metadata?.name);
  const task = useTask(({ name }) => {
    table.rename(name);
    onClose();
  });
  return html`<${Dialog} title="You" onClose=${onClose}>
    <${Form} task=${task} submit="Save">
      <${Field} label="Your name" name="name" maxlength="24" autofocus defaultValue=${current} />
    <//>
    <${DeviceLink} table=${table} />
  <//>`;
}

export const mayVote = (state, player) =>
  seatOf(state, player) !== null || allSeats(state).length === 0;

function useEverySecond() {
  const [, tick] = useState();
  useEffect(() => {
    const timer = setInterval(() => tick({}), 1000);
    return () => clearInterval(timer);
  }, []);
}

function Vote({ table, person }) {
  useEverySecond();
  const state = table.state.get();
  const wait = Math.min(ABSENCE_MS, person.awaySince + ABSENCE_MS - table.now());
  const agreed = person.votes.map((voter) => nameOf(state, voter)).join(", ");
  const minutes = count(Math.ceil(wait / MINUTE_MS), "minute");
  const vote = () => table.act({ do: "free", player: person.id });
  if (!mayVote(state, table.me)) return html`<p class="hint">Only seated players can ask.</p>`;
  return html`${wait > 0 && html`<p class="hint">You can ask in ${minutes}.</p>`}
    ${agreed && html`<p role="status">Agreed so far: ${agreed}.</p>`}
    <button class="primary" disabled=${wait > 0} onClick=${vote}>
      ${person.seat === null ? "Return their cards" : `Free ${seatLabel(person.seat).toLowerCase()}`}
    </button>`;
}

export function AwayDialog({ table, player, onClose }) {
  const person = people(table.state.get()).find(({ id, here }) => id === player && !here);
  useEffect(() => void (person || onClose()), [!person]);
  return (
    person &&
    html`<${Dialog} title="${person.name} is away" onClose=${onClose}>
      <p>
        After five minutes, the players who are here can agree to go on without them. Their hand is
        then shuffled back unseen, and any seat that they had is free to take.
      </p>
      <${Vote} table=${table} person=${person} />
    <//>`
  );
}
