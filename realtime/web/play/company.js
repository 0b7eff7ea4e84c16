// The people at the table, the free seats, and the links that fill them.

import { Dialog } from "../ui/dialog.js";
import { Field } from "../ui/form.js";
import { classes, html, useRef, useState } from "../ui/html.js";
import { count, seatLabel } from "../ui/words.js";
import { text } from "./json.js";
import { freeSeats, people, seatOf } from "./seats.js";

function Person({ person: { id, name, here, held }, me }) {
  return html`<li class=${classes("person", !here && "away")}>
    <span class=${classes("dot", here && "on")} />
    <span class="clip">${name}</span>
    ${id === me && html`<span class="muted">(you)</span>`}
    ${!here && html`<span class="muted">away</span>`}
    ${held > 0 && html`<span class="held" role="img" aria-label="holds ${count(held, "card")}">${held}</span>`}
  </li>`;
}

export function Company({ table }) {
  const state = table.state.get();
  return html`<ul class="company" aria-label="At the table" tabindex="0">
    ${people(state).map((one) => html`<${Person} key=${one.id} person=${one} me=${table.me} />`)}
    ${freeSeats(state).map((seat) => html`<li key=${seat} class="person free">${seatLabel(seat)} is free</li>`)}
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
  const state = table.state.get();
  const [name, setName] = useState(text(state.players?.[table.me]?.metadata?.name));
  function onInput({ target }) {
    setName(target.value);
    table.rename(target.value);
  }
  return html`<${Dialog} title="Invite players" onClose=${onClose}>
    ${freeSeats(state).map((seat) => html`<${Link} key=${seat} name=${seatLabel(seat)} url=${link(table, seat)} />`)}
    <${Link} name="Without a seat" url=${link(table, null)} />
    <p class="hint">Anybody who has a link can move everything, so send it to people you trust.</p>
    <${Field}
      label="Your name"
      maxlength="24"
      autocomplete="nickname"
      value=${name}
      onInput=${onInput}
    />
  <//>`;
}
