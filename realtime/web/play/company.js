// The people at the table, the free seats, and the links that fill them.

import { Dialog } from "../ui/dialog.js";
import { Field, Form, useTask } from "../ui/form.js";
import { classes, html, useRef, useState } from "../ui/html.js";
import { count, seatLabel } from "../ui/words.js";
import { text } from "./json.js";
import { freeSeats, people, seatOf } from "./seats.js";

function Person({ person: { name, here, held }, isMe, onOpen }) {
  const parts = html`<span class=${classes("dot", here && "on")} />
    <span class="clip">${name}</span>
    ${(isMe || !here) && html`<span class="remark">${isMe ? "(you)" : "(away)"}</span>`}
    ${held > 0 && html`<span class="held" role="img" aria-label="holds ${count(held, "card")}">${held}</span>`}`;
  return isMe
    ? html`<button class="person me" title="Change your name" onClick=${onOpen}>${parts}</button>`
    : html`<span class="person">${parts}</span>`;
}

export function Company({ table }) {
  const state = table.state.get();
  const show = (kind) => () => table.dialog.set({ kind });
  const present = (one) =>
    html`<li key=${one.id}>
      <${Person} person=${one} isMe=${one.id === table.me} onOpen=${show("name")} />
    </li>`;
  const free = (seat) =>
    html`<li key=${seat}>
      <button class="person free" title="Invite somebody" onClick=${show("invite")}>
        ${`${seatLabel(seat)} free`}
      </button>
    </li>`;
  return html`<ul class="company" aria-label="At the table">
    ${people(state).map(present)}${freeSeats(state).map(free)}
  </ul>`;
}

/** Says why the player is not where their link pointed, and offers what is left. */
export function SeatNotice({ table }) {
  const [dismissed, setDismissed] = useState();
  const state = table.state.get();
  const wanted = table.wantedSeat.use();
  const seat = seatOf(state, table.me);
  const free = seat === null ? freeSeats(state) : [];
  let notice = free.length > 0 && "You have no seat yet.";
  if (wanted !== null && wanted !== seat && !free.includes(wanted)) {
    const taken = people(state).some((person) => person.seat === wanted);
    notice = `${seatLabel(wanted)} ${taken ? "is taken" : "is not at this table"}.`;
    if (seat !== null)
      notice = `You already have ${seatLabel(seat).toLowerCase()}. This link is for somebody else.`;
  }
  if (!notice || notice === dismissed) return null;
  const take = (one) => {
    history.replaceState(null, "", link(table, one));
    table.sit(one);
  };
  return html`<div class="seat-notice row">
    <p role="status">${notice}</p>
    ${free.map((one) => html`<button class="primary small" onClick=${() => take(one)}>Take ${seatLabel(one).toLowerCase()}</button>`)}
    <button class="quiet small" onClick=${() => setDismissed(notice)}>
      ${seat === null ? "Just watch" : "Close"}
    </button>
  </div>`;
}

const link = ({ lobby }, seat) =>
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
  const seats = freeSeats(table.state.get());
  return html`<${Dialog} title="Invite players" onClose=${onClose}>
    ${seats.map((seat) => html`<${Link} key=${seat} name=${seatLabel(seat)} url=${link(table, seat)} />`)}
    <${Link} name="Without a seat" url=${link(table, null)} />
    <p class="hint">Anybody who has a link can move everything, so send it to people you trust.</p>
  <//>`;
}

export function NameDialog({ table, onClose }) {
  const current = text(table.state.get().players?.[table.me]?.metadata?.name);
  const task = useTask(({ name }) => {
    table.rename(name);
    onClose();
  });
  return html`<${Dialog} title="What should the others call you?" onClose=${onClose}>
    <${Form} task=${task} submit="Save">
      <${Field} label="Your name" name="name" maxlength="24" autofocus defaultValue=${current} />
    <//>
  <//>`;
}
