import { post, remove } from "../net/api.js";
import { useRemote } from "../net/remote.js";
import { go } from "../state/route.js";
import { html } from "../ui/html.js";
import { Pending, Sheet } from "../ui/screen.js";
import { attempt, toast } from "../ui/toasts.js";
import { friendsChanged, useFriends } from "./inbox.js";
import { People, PlayerSearch } from "./people.js";

const PRESENCE_SECONDS = 10;

/** A button that changes how two players stand, and reports the server's word on it. */
export function Relation({ text, call, then }) {
  const onClick = attempt(async () => {
    toast((await call()).message);
    friendsChanged.set({});
    then?.();
  });
  return html`<button class="small" onClick=${onClick}>${text}</button>`;
}

export const AddFriend = ({ playerId }) =>
  html`<${Relation} text="Add friend" call=${() => post("/friends/request", { playerId })} />`;

export const Unblock = ({ playerId, then }) =>
  html`<${Relation}
    text="Unblock"
    call=${() => remove(`/players/${playerId}/block`)}
    then=${then}
  />`;

function goToTable({ playerId, presenceStatus }) {
  const follow = async () =>
    go(`/table/${(await post(`/friends/${playerId}/go-to-table`)).tableId}`);
  return (
    presenceStatus === "in-game" &&
    html`<button class="small" onClick=${attempt(follow)}>Go to table</button>`
  );
}

export function Friends() {
  const { data, ...asking } = useFriends(PRESENCE_SECONDS);
  const friends = data?.friends;
  const blocks = useRemote("/players/blocked");
  const offline = (friend) => friend.presenceStatus === "offline";
  const befriend = ({ playerId }) =>
    friends?.some((friend) => friend.playerId === playerId)
      ? html`<span class="badge good">Friend</span>`
      : html`<${AddFriend} playerId=${playerId} />`;
  return html`<${Sheet} title="Friends">
    <${PlayerSearch} actions=${befriend}>
      ${!friends && html`<${Pending} ...${asking} />`}
      ${friends?.length === 0 && html`<p class="empty">Add friends to see when they are playing, and to invite them.</p>`}
      ${
        friends?.length > 0 &&
        html`<${People}
          people=${[...friends].sort((a, b) => offline(a) - offline(b))}
          actions=${goToTable}
        />`
      }
    <//>
    ${friends && blocks.error && html`<${Pending} ...${blocks} />`}
    ${
      blocks.data?.blocked.length > 0 &&
      html`<h2>Blocked</h2>
        <${People}
          people=${blocks.data.blocked}
          actions=${({ playerId }) => html`<${Unblock} playerId=${playerId} then=${blocks.reload} />`}
        />`
    }
  <//>`;
}
