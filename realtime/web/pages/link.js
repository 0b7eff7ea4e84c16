// What a join link or a spectator link opens. Nothing is spent until the form is sent.

import { RuleList, rulesFrom } from "../games/spades/rules.js";
import { formerPlayer, get, post, session } from "../net/api.js";
import { useRemote } from "../net/remote.js";
import { freeSeats, seatList, seatsForGuests } from "../net/tables.js";
import { go, href } from "../state/route.js";
import { useBuyIn } from "../table/buy-in.js";
import { Form, useTask } from "../ui/form.js";
import { html, useState } from "../ui/html.js";
import { Notice, Pending, Sheet } from "../ui/screen.js";
import { label, playerLabel, seatLabel, tableTitle, terms } from "../ui/words.js";
import { OwnName, takeName } from "./own-name.js";

// A visitor has no socket to hear of seats that are taken.
const SEATS_SECONDS = 2;

function SeatChoice({ seats, chosen, onChoose }) {
  return html`<div class="seat-choice" role="group" aria-label="Seats">
    ${seatList(seats).map(
      ({ seat, occupant }) =>
        html`<button
          type="button"
          disabled=${!onChoose || !seatsForGuests(seats).includes(seat)}
          aria-pressed=${seat === chosen}
          onClick=${() => onChoose(seat)}
        >
          <span class="hint">${seatLabel(seat)}</span>
          <span class="clip"
            >${seat === chosen ? "You" : occupant ? playerLabel(seat, occupant) : "Free"}</span
          >
        </button>`,
    )}
  </div>`;
}

/** Another client on this server keeps its own sign-in, which this page cannot see. */
function Who({ me, verb }) {
  const former = formerPlayer.use();
  const ended = !me && former && `Your session as ${former.username} has ended. `;
  const who = me ? `${me.isGuest ? "the guest " : ""}${me.username}` : "a new guest";
  return html`<p class="hint">
    ${ended}${`You will ${verb} as ${who}. `}<a href="#/sign-in"
      >${me && !me.isGuest ? "Sign in as somebody else" : "Sign in first"}</a
    >
  </p>`;
}

const holdsSeat = (seats) =>
  seatList(seats).some(({ occupant }) => occupant && occupant.playerId === session.get()?.playerId);

function Watching({ table, me, arrive }) {
  const task = useTask(async ({ username }) => {
    await takeName(me, username);
    await arrive();
    go(`/table/${table.tableId}`, { replace: true });
  });
  return html`<${Form} task=${task} submit="Watch">
    <${OwnName} me=${me} />
    <${SeatChoice} seats=${table.seats} />
    <${Who} me=${me} verb="watch" />
  <//>`;
}

function Sitting({ table, path, token, me, reload }) {
  const { tableId, seats, settings } = table;
  const open = seatsForGuests(seats);
  const [wanted, setWanted] = useState();
  const seat = open.includes(wanted) ? wanted : open[0];
  const forChips = table.status === "active";
  const fromBot = !freeSeats(seats).includes(seat);
  // Somebody who did not pick a seat is as happy with the next, if a friend was quicker.
  const picked = seat === wanted ? seat : undefined;
  const buyIn = useBuyIn({ tableId, settings, token, seat: picked, fromBot }, forChips);
  async function sit() {
    try {
      await post(path, { seat });
    } catch (error) {
      if (error.status !== 409 || picked !== undefined) throw error;
      await post(path, { seat: seatsForGuests((await get(path)).seats)[0] ?? seat });
    }
  }

  const task = useTask(async ({ username }) => {
    await takeName(me, username);
    try {
      await (forChips ? buyIn.bring() : sit());
    } catch (error) {
      // If only the reply was lost, the link is spent and the seat is held.
      const { tables } = await get("/player/tables");
      if (!tables.some((row) => row.tableId === tableId && row.mySeat !== null)) {
        reload();
        throw error;
      }
    }
    go(`/table/${tableId}`, { replace: true });
  });
  return html`<${Form} task=${task} submit="Sit down">
    <${OwnName} me=${me} />
    <${SeatChoice} seats=${seats} chosen=${seat} onChoose=${setWanted} />
    ${table.gameType === "spades" && html`<p class="hint">North and South play against East and West.</p>`}
    ${forChips && buyIn.field}
    <${Who} me=${me} verb="sit" />
  <//>`;
}

function Arrival({ sitting, ...link }) {
  const { table, path, token } = link;
  if (holdsSeat(table.seats)) {
    return html`<p>You already have a seat here.</p>
      <a class="button primary" href=${href(`/table/${table.tableId}`)}>Go to the table</a>`;
  }
  if (!sitting) return html`<${Watching} ...${link} arrive=${() => post(path)} />`;
  const started = table.status === "playing";
  if (!started && seatsForGuests(table.seats).length) return html`<${Sitting} ...${link} />`;
  return html`<p>
      ${started ? "The game has started, so this link can no longer seat you." : "Every seat is taken. If one comes free, this page will offer it."}
    </p>
    <${Watching} ...${link} arrive=${() => post(`/tables/${table.tableId}/arrive`, { token })} />`;
}

function HouseRules({ settings }) {
  const spades = useRemote("/games").data?.games.find(({ name }) => name === "spades");
  return spades && html`<${RuleList} rules=${rulesFrom(settings, spades)} />`;
}

export function Link({ screen, id: token, me }) {
  const sitting = screen === "join";
  const path = `/tables/${sitting ? "join" : "spectator"}-link/${token}`;
  const { data, error, reload } = useRemote(token && path, { seconds: SEATS_SECONDS });
  if (error?.final || !token) {
    return html`<${Notice} title="This link does not work">
      ${error?.message ?? "This is not a whole link. Check that it was copied in full."}
      ${token && me && sitting && " If you sat down with it, your seat is under “My tables” in the lobby."}
    <//>`;
  }
  if (!data) return html`<main><${Pending} error=${error} reload=${reload} /></main>`;
  const game = [label(data.gameType), ...terms(data.settings)].join(", ");
  return html`<${Sheet} title=${tableTitle(data)}>
    <p class="muted">You are invited to ${sitting ? "play" : "watch"} ${game}.</p>
    <${Arrival} table=${data} ...${{ path, token, sitting, me, reload }} />
    ${data.gameType === "spades" && html`<${HouseRules} settings=${data.settings} />`}
  <//>`;
}
