// The people at the table, the free seats, and what the player should know about them.

import { classes, html, useState } from "../ui/html.js";
import { count, seatLabel } from "../ui/words.js";
import { link, mayVote } from "./seat-dialogs.js";
import { freeSeats, nameOf, people, seatOf } from "./seats.js";

function Person({ table, person: { id, name, here, held } }) {
  const isMe = id === table.me;
  const parts = html`<span class=${classes("dot", here && "on")} />
    <span class="clip">${name}</span>
    ${(isMe || !here) && html`<span class="remark">${isMe ? "(you)" : "(away)"}</span>`}
    ${held > 0 && html`<span class="held" role="img" aria-label="holds ${count(held, "card")}">${held}</span>`}`;
  if (here && !isMe) return html`<span class="person">${parts}</span>`;
  return html`<button
    class=${classes("person", isMe && "me")}
    title=${isMe ? "Change your name, or move to another device" : "Go on without them"}
    onClick=${() => table.dialog.set({ kind: isMe ? "you" : "away", player: id })}
  >
    ${parts}
  </button>`;
}

export function Company({ table }) {
  const state = table.state.get();
  const show = (kind) => () => table.dialog.set({ kind });
  const present = (one) => html`<li key=${one.id}><${Person} table=${table} person=${one} /></li>`;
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

/** Asks the player to agree, once somebody wants to go on without an absent one. */
export function VoteNotice({ table }) {
  const [dismissed, setDismissed] = useState();
  const state = table.state.get();
  const absent = people(state).find(({ votes }) => votes.length && !votes.includes(table.me));
  const ballot = absent && `${absent.id} ${absent.awaySince}`;
  if (!absent || ballot === dismissed || !mayVote(state, table.me)) return null;
  return html`<div class="seat-notice row">
    <p role="status">
      ${`${nameOf(state, absent.votes[0])} wants to go on without ${absent.name}, and shuffle their hand back.`}
    </p>
    <button class="primary small" onClick=${() => table.act({ do: "free", player: absent.id })}>
      Agree
    </button>
    <button class="quiet small" onClick=${() => setDismissed(ballot)}>Not yet</button>
  </div>`;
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
    notice = taken
      ? `${seatLabel(wanted)} is taken. If it is yours, select your name on the device that has it.`
      : `${seatLabel(wanted)} is not at this table.`;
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
