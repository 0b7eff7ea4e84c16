// Invites and friend requests, which wait above any screen until they are answered.

import { get, listen, post } from "../net/api.js";
import { useRemote } from "../net/remote.js";
import { seatsForGuests } from "../net/tables.js";
import { go } from "../state/route.js";
import { store } from "../state/store.js";
import { html, useEffect, useState } from "../ui/html.js";
import { attempt, toast } from "../ui/toasts.js";
import { label } from "../ui/words.js";

const MOST_SHOWN = 3;

/** Set to a new object when this page has changed a friendship, of which the socket says nothing. */
export const friendsChanged = store();

export function useFriends(seconds) {
  const on = ["FRIEND_REQUEST_RECEIVED", "FRIEND_REQUEST_ACCEPTED"];
  const remote = useRemote("/friends", { on, seconds });
  useEffect(() => friendsChanged.watch(remote.reload), []);
  return remote;
}

/** Goes to the table, and sits down or asks for chips. Gives false if there is no seat to take. */
async function takeUpInvite(tableId) {
  const path = `/tables/${tableId}`;
  await post(`${path}/arrive`);
  const { seats, mySeat, table } = await get(`${path}/state`);
  const [seat] = mySeat === null && table.status !== "playing" ? seatsForGuests(seats) : [];
  const buysIn = seat !== undefined && table.status === "active";
  if (seat !== undefined && !buysIn) await post(`${path}/sit`, { seat });
  go(`/table/${tableId}${buysIn ? "?invited" : ""}`);
  return mySeat !== null || seat !== undefined;
}

function Request({ children, onAccept, onDecline }) {
  return html`<div class="request">
    <p class="grow">${children}</p>
    <button class="small primary" onClick=${attempt(onAccept)}>Accept</button>
    <button class="small" onClick=${attempt(onDecline)}>Decline</button>
  </div>`;
}

export function Inbox() {
  const invites = useRemote("/invites", { on: ["INVITE_RECEIVED", "INVITE_WITHDRAWN"] });
  const friends = useFriends().data;
  // An invite that found no seat stays open on the server.
  const [accepted, setAccepted] = useState([]);
  useEffect(
    () =>
      listen({
        INVITE_DECLINED: ({ declinedBy }) => toast(`${declinedBy.username} declined your invite.`),
        FRIEND_REQUEST_ACCEPTED: ({ fromUsername }) => toast(`${fromUsername} is now your friend.`),
      }),
    [],
  );

  const invite = ({ inviteId, tableId, tableName, gameType, invitedBy }) => {
    const accept = async () => {
      if (await takeUpInvite(tableId)) return;
      setAccepted([...accepted, inviteId]);
      toast("There is no seat for you now, so you are watching.");
    };
    const where = label(gameType) + (tableName ? ` at ${tableName}` : "");
    const decline = () => post(`/invites/${inviteId}/decline`).finally(invites.reload);
    return html`<${Request} key=${inviteId} onAccept=${accept} onDecline=${decline}>
      <b>${invitedBy.username}</b> invites you to ${where}.
    <//>`;
  };
  const friendship = ({ playerId, username }) => {
    const answer = (verb) => () =>
      post(`/friends/${verb}`, { playerId }).finally(() => friendsChanged.set({}));
    return html`<${Request}
      key=${playerId}
      onAccept=${answer("accept")}
      onDecline=${answer("decline")}
    >
      <b>${username}</b> would like to be your friend.
    <//>`;
  };

  const open = (invites.data?.invites ?? []).filter(({ inviteId }) => !accepted.includes(inviteId));
  const requests = [...open.map(invite), ...(friends?.pending ?? []).map(friendship)];
  return html`<section data-keep-clear class="inbox" aria-label="Requests" aria-live="polite">
    ${requests.slice(0, MOST_SHOWN)}
  </section>`;
}
