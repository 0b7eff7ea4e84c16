// Who is at the table, and the host's say over them and it.

import { href } from "../state/route.js";
import { ConfirmButton } from "../ui/confirm.js";
import { Field } from "../ui/form.js";
import { html, useState } from "../ui/html.js";
import { attempt } from "../ui/toasts.js";
import { isServersBot, seatLabel } from "../ui/words.js";
import { policiesFor, VISIBILITIES } from "./access.js";
import { HostButton } from "./host-buttons.js";
import { isMatchOn, isMe, otherPlayers, roundWord } from "./standing.js";

function removalWarning(view, seat) {
  const barred = "They cannot come back until you invite them.";
  if (view.places?.[seat]?.dealtIn && view.pot > 0)
    return `They play this ${roundWord(view)} out first, and keep their chips. ${barred}`;
  if (seat === undefined || !isMatchOn(view)) return barred;
  return `A bot takes their seat at once. If they play against you, a win will not count for your side. ${barred}`;
}

function endWarning(view) {
  const others = otherPlayers(view);
  if (view.pot > 0 && others.some(({ seat }) => view.places?.[seat]?.dealtIn))
    return `The table closes for everybody after this ${roundWord(view)}, and all chips then go back.`;
  if (view.table.status === "active")
    return "The table closes for everybody, and all chips go back.";
  const loses = isMatchOn(view) && view.mySeat !== null && others.length > 0;
  return `The table closes for everybody.${loses ? " If a person plays against you, you lose this game." : ""}`;
}

function Controls({ table, seat, person, hasLeft }) {
  const { playerId, isBot } = person;
  const { view, call } = table;
  const waiting = view.table.status === "waiting";
  const seated = seat !== undefined;
  const button = (text, action, body) =>
    html`<button class="small" onClick=${attempt(() => call(action, { playerId, ...body }))}>
      ${text}
    </button>`;
  const free = waiting && seated ? table.seats.filter(({ occupant }) => !occupant) : [];
  return html`<div class="row">
    ${free.map((place) => button(`Move to ${seatLabel(place.seat)}`, "assign-seat", { seat: place.seat }))}
    ${seated && !isBot && button("Make host", "transfer-host")}
    <${ConfirmButton}
      class="small danger"
      text=${hasLeft ? "Keep out" : "Remove"}
      warning=${!isServersBot(person) && removalWarning(view, seat)}
      onConfirm=${() => table.keepOut(playerId)}
    />
  </div>`;
}

function Member({ table, seat, person, hasLeft }) {
  const { view, me } = table;
  const [managing, setManaging] = useState(false);
  const name = seat === undefined ? person.username : table.name(seat);
  const isHost = person.playerId === view.table.hostPlayerId;
  const role = [
    hasLeft ? "Has left" : seat === undefined ? "Watching" : seatLabel(seat),
    isHost && "host",
    (seat === undefined ? isHost && view.table.hostAway : view.table.away.includes(seat)) && "away",
  ];
  const fixed = isServersBot(person) && view.table.status === "playing";
  const manageable = view.isHost && person.playerId !== me.playerId && !fixed;
  return html`<li>
    <p class="grow clip">
      ${isServersBot(person) ? name : html`<a class="name" href=${href(`/profile/${person.playerId}`)} target="_blank">${name}</a>`}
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
    ${manageable && managing && html`<${Controls} table=${table} seat=${seat} person=${person} hasLeft=${hasLeft} />`}
  </li>`;
}

function Hosting({ table }) {
  const { view, info, call } = table;
  const { spectating, status, paused, awaitsStart, finished } = view.table;
  const opener = (name) => html`<${HostButton} table=${table} opens=${name} class="small" />`;
  const mayPause = status !== "waiting" && !awaitsStart && !finished && !paused;
  return html`<div class="row">
    ${mayPause && html`<button class="small" onClick=${attempt(() => call("pause"))}>Pause</button>`}
    ${info.changeableSettings.length > 0 && opener("stakes")}
    ${(status !== "playing" || spectating) && opener("share")}
    ${status !== "playing" && opener("invite")}
  </div>`;
}

function Access({ table }) {
  const { visibility, joinPolicy } = table.view.table;
  const setting = (name) =>
    attempt(({ target }) => table.call("visibility", { [name]: target.value }));
  return html`<${Field}
      label="Who can find it"
      options=${VISIBILITIES}
      value=${visibility}
      onChange=${setting("visibility")}
    />
    <${Field}
      label="Who can sit"
      options=${policiesFor(visibility)}
      value=${joinPolicy}
      hint=${visibility === "private" && "To let more people sit, let more people find it."}
      onChange=${setting("joinPolicy")}
    />`;
}

export function Company({ table }) {
  const { view, seats, call } = table;
  const mayStand = !table.controlled && view.table.status === "waiting" && view.mySeat !== null;
  const members = [
    ...seats
      .filter(({ occupant }) => occupant)
      .map(({ seat, occupant }) => ({ seat, person: occupant })),
    ...view.observers.map((person) => ({ person })),
    ...(view.isHost ? table.leavers : [])
      .filter((person) => !isMe(person))
      .map((person) => ({ person, hasLeft: true })),
  ];
  return html`<div class="stack scrolls">
    ${view.isHost && html`<${Hosting} table=${table} />`}
    <ul class="list members">
      ${members.map((member) => html`<${Member} key=${member.person.playerId} table=${table} ...${member} />`)}
    </ul>
    ${view.isHost && view.table.chips !== "table" && html`<${Access} table=${table} />`}
    <div class="row">
      ${mayStand && html`<button class="small" onClick=${attempt(() => call("stand", { keepHost: true }))}>Stand up and watch</button>`}
      ${
        view.isHost &&
        !view.table.ending &&
        html`<${ConfirmButton}
          class="small danger"
          text="End table"
          warning=${endWarning(view)}
          onConfirm=${() => call("terminate")}
        />`
      }
    </div>
  </div>`;
}
