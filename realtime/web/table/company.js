// Who is at the table, and the host's say over them and it.

import { href } from "../state/route.js";
import { ConfirmButton } from "../ui/confirm.js";
import { Field } from "../ui/form.js";
import { html, useState } from "../ui/html.js";
import { attempt } from "../ui/toasts.js";
import { label, seatLabel } from "../ui/words.js";
import { JOIN_POLICIES, VISIBILITIES } from "./access.js";
import { pace, PACES } from "./pacer.js";
import { InviteDialog, ShareLink } from "./share.js";

function Controls({ table, seat, person: { playerId, isBot } }) {
  const { view, call } = table;
  const waiting = view.table.status === "waiting";
  const seated = seat !== undefined;
  const button = (text, action, body) =>
    html`<button class="small" onClick=${attempt(() => call(action, { playerId, ...body }))}>
      ${text}
    </button>`;
  const free = waiting && seated ? table.seats.filter(({ occupant }) => !occupant) : [];
  const warning =
    seated && !waiting && !isBot && "They lose their seat at once, in the middle of play.";
  return html`<div class="row">
    ${free.map((place) => button(`Move to ${seatLabel(place.seat)}`, "assign-seat", { seat: place.seat }))}
    ${seated && !isBot && button("Make host", "transfer-host")}
    <${ConfirmButton}
      class="small danger"
      text="Remove"
      warning=${warning}
      onConfirm=${() => call("kick", { playerId })}
    />
  </div>`;
}

function Member({ table, seat, person }) {
  const { view, me } = table;
  const [managing, setManaging] = useState(false);
  const name = seat === undefined ? person.username : table.name(seat);
  const role = [
    seat === undefined ? "Watching" : seatLabel(seat),
    person.playerId === view.table.hostPlayerId && "host",
  ];
  const fixed = person.isBot && view.table.status === "playing";
  const manageable = view.isHost && person.playerId !== me.playerId && !fixed;
  return html`<li>
    <p class="grow clip">
      ${person.isBot ? name : html`<a class="name" href=${href(`/profile/${person.playerId}`)} target="_blank">${name}</a>`}
    </p>
    <span class="hint">${role.filter(Boolean).join(" · ")}</span>
    ${
      manageable &&
      html`<button
        class="small quiet"
        aria-label="Manage ${name}"
        aria-expanded=${managing}
        onClick=${() => setManaging(!managing)}
      >
        •••
      </button>`
    }
    ${manageable && managing && html`<${Controls} table=${table} seat=${seat} person=${person} />`}
  </li>`;
}

function Hosting({ table }) {
  const { visibility, joinPolicy, spectating, status } = table.view.table;
  const [inviting, setInviting] = useState(false);
  const sitters = new Map(JOIN_POLICIES).get(joinPolicy).toLowerCase();
  const setVisibility = ({ target }) => table.call("visibility", { visibility: target.value });
  return html`<div class="row">
      ${
        status !== "playing" &&
        html`<button class="small" onClick=${() => setInviting(true)}>Invite a player</button>
          <${ShareLink} table=${table} kind="join" class="small" />`
      }
      ${spectating && html`<${ShareLink} table=${table} kind="spectator" class="small" />`}
    </div>
    <${Field}
      label="Who can find it"
      options=${VISIBILITIES}
      value=${visibility}
      hint="Who can sit: ${sitters}."
      onChange=${attempt(setVisibility)}
    />
    ${inviting && html`<${InviteDialog} table=${table} onClose=${() => setInviting(false)} />`}`;
}

export function Company({ table }) {
  const { view, seats, call } = table;
  const humans = seats.filter(({ occupant }) => occupant && !occupant.isBot);
  const mayStand = view.table.status === "waiting" && view.mySeat !== null && humans.length > 1;
  const members = [
    ...seats
      .filter(({ occupant }) => occupant)
      .map(({ seat, occupant }) => ({ seat, person: occupant })),
    ...view.observers.map((person) => ({ person })),
  ];
  return html`<div class="stack scrolls">
    <ul class="list members">
      ${members.map((member) => html`<${Member} key=${member.person.playerId} table=${table} ...${member} />`)}
    </ul>
    ${view.isHost && html`<${Hosting} table=${table} />`}
    <${Field}
      label="Pace of moves"
      value=${pace.use()}
      options=${Object.keys(PACES).map((name) => [name, label(name)])}
      onChange=${(event) => pace.set(event.target.value)}
    />
    <div class="row">
      ${mayStand && html`<button class="small" onClick=${attempt(() => call("stand"))}>Stand up and watch</button>`}
      ${
        view.isHost &&
        html`<${ConfirmButton}
          class="small danger"
          text="End table"
          warning="The table closes for everybody, and any chips go back."
          onConfirm=${() => call("terminate")}
        />`
      }
    </div>
  </div>`;
}
