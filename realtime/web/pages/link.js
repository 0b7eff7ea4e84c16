// What a join link or a spectator link opens. Nothing is spent until the form is sent.

import { post } from "../net/api.js";
import { becomeGuest, renameGuest } from "../net/identity.js";
import { useRemote } from "../net/remote.js";
import { deposit, freeSeats, seatList } from "../net/tables.js";
import { go, href } from "../state/route.js";
import { useBuyIn } from "../table/buy-in.js";
import { Field, Form, useTask } from "../ui/form.js";
import { html, useState } from "../ui/html.js";
import { Notice, Sheet } from "../ui/screen.js";
import { label, playerLabel, seatLabel, tableTitle, terms } from "../ui/words.js";

function SeatChoice({ seats, chosen, onChoose }) {
  return html`<div class="seat-choice" role="group" aria-label="Seats">
    ${seatList(seats).map(
      ({ seat, occupant }) =>
        html`<button
          type="button"
          disabled=${Boolean(occupant) || !onChoose}
          aria-pressed=${seat === chosen}
          onClick=${() => onChoose(seat)}
        >
          <span class="hint">${seatLabel(seat)}</span>
          <span class="clip"
            >${occupant ? playerLabel(seat, occupant) : seat === chosen ? "You" : "Free"}</span
          >
        </button>`,
    )}
  </div>`;
}

function Arrival({ table, path, token, sitting, me, reload }) {
  const { tableId, seats, settings } = table;
  const free = freeSeats(seats);
  const [wanted, setWanted] = useState();
  const seat = free.includes(wanted) ? wanted : free[0];
  const forChips = sitting && table.status === "active";
  const buyIn = useBuyIn(settings, 0, forChips && Boolean(me));
  const task = useTask(async ({ username }) => {
    if (!me) await becomeGuest(username);
    else if (me.isGuest && username.trim() && username !== me.username) await renameGuest(username);
    const arriving = forChips
      ? deposit({ tableId, seat, token, amount: buyIn.amount })
      : post(path, { seat });
    await arriving.catch((error) => {
      reload();
      throw error;
    });
    go(`/table/${tableId}`, { replace: true });
  });

  if (me && seatList(seats).some(({ occupant }) => occupant?.playerId === me.playerId)) {
    return html`<p>You already have a seat here. This link is for somebody else.</p>
      <a class="button primary" href=${href(`/table/${tableId}`)}>Go to the table</a>`;
  }
  if (sitting && !free.length) {
    return html`<p>Every seat is taken. This link will work if one comes free.</p>
      <button class="primary" onClick=${reload}>Look again</button>
      <a class="button" href=${href("/")}>Go to the lobby</a>`;
  }
  return html`<${Form} task=${task} submit=${sitting ? "Sit down" : "Watch"}>
    ${
      (!me || me.isGuest) &&
      html`<${Field}
        label="Your name"
        name="username"
        autocomplete="nickname"
        placeholder="Optional"
        defaultValue=${me?.username}
      />`
    }
    <${SeatChoice}
      seats=${seats}
      chosen=${sitting ? seat : null}
      onChoose=${sitting && setWanted}
    />
    ${sitting && table.gameType === "spades" && html`<p class="hint">North and South play against East and West.</p>`}
    ${forChips && buyIn.field}
  <//>`;
}

export function Link({ screen, id: token, me }) {
  const sitting = screen === "join";
  const path = `/tables/${sitting ? "join" : "spectator"}-link/${token}`;
  const { data, error, reload } = useRemote(path);
  if (error) {
    const title = error.status ? "This link does not work" : "The table cannot be reached";
    return html`<${Notice} title=${title}>
      ${error.message}
      ${me && sitting && " If you sat down with it, your seat is under “My tables” in the lobby."}
    <//>`;
  }
  if (!data) return null;
  const game = [label(data.gameType), ...terms(data.settings)].join(", ");
  return html`<${Sheet} title=${tableTitle(data)}>
    <p class="muted">You are invited to ${sitting ? "play" : "watch"} ${game}.</p>
    <${Arrival} table=${data} ...${{ path, token, sitting, me, reload }} />
  <//>`;
}
