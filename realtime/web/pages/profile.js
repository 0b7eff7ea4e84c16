import { Ratings } from "../competitions/ratings.js";
import { post, remove } from "../net/api.js";
import { renameGuest, signOut } from "../net/identity.js";
import { useRemote } from "../net/remote.js";
import { go } from "../state/route.js";
import { Field, Form, useTask } from "../ui/form.js";
import { html } from "../ui/html.js";
import { Notice, Pending, Sheet } from "../ui/screen.js";
import { attempt } from "../ui/toasts.js";
import { count, date, label, number, signed } from "../ui/words.js";
import { BotKeys, Owner } from "./bot-keys.js";
import { MoveDevice } from "./device.js";
import { AddFriend, Relation, Unblock } from "./friends.js";
import { useFriends } from "./inbox.js";
import { OwnAccount } from "./own-account.js";
import { ReportButton } from "./report.js";

const Figure = ({ name, value }) =>
  html`<div>
    <dt class="hint">${name}</dt>
    <dd>${number(value)}</dd>
  </div>`;

function Own({ me }) {
  const rename = useTask(({ username }) =>
    renameGuest(username).then(() => "Your name is changed."),
  );
  if (!me.isGuest) {
    return html`<button onClick=${attempt(() => signOut().then(() => go("/")))}>Sign out</button>`;
  }
  return html`<${Form} task=${rename} submit="Change name">
      <${Field}
        label="Your name"
        name="username"
        autocomplete="nickname"
        defaultValue=${me.username}
      />
    <//>
    <${MoveDevice} />
    <p class="hint">
      You are a guest, known to this browser alone. <a href="#/sign-up">Create an account</a> to
      play from anywhere.
    </p>`;
}

function Other({ playerId, username }) {
  const friends = useFriends();
  const blocks = useRemote("/players/blocked");
  const missing = [friends, blocks].find(({ data }) => !data);
  if (missing) return html`<${Pending} ...${missing} />`;
  const { data, reload } = blocks;
  const among = (people) => people.some((person) => person.playerId === playerId);
  const report = html`<${ReportButton} playerId=${playerId} username=${username} />`;
  if (among(data.blocked))
    return html`<div class="row"><${Unblock} playerId=${playerId} then=${reload} />${report}</div>`;
  return html`<div class="row">
    ${
      among(friends.data.friends)
        ? html`<${Relation} text="Remove friend" call=${() => remove(`/friends/${playerId}`)} />`
        : html`<${AddFriend} playerId=${playerId} />`
    }
    <${Relation} text="Block" call=${() => post(`/players/${playerId}/block`)} then=${reload} />
    ${report}
  </div>`;
}

const REASONS = {
  left: "left the game",
  ended_table: "ended the table",
  removed: "removed by the host",
  opponent_removed: "an opponent was removed",
  ended_by_host: "ended by the host",
  ended_by_operator: "ended by the operator",
  abandoned: "abandoned",
  never_played: "made no move",
};

function RecentGame({ gameType, playedAt, won, reason, seat, scoreNs, scoreEw }) {
  const scores = ["north", "south"].includes(seat) ? [scoreNs, scoreEw] : [scoreEw, scoreNs];
  const how = reason ? REASONS[reason] : scoreNs !== undefined && scores.map(number).join(" to ");
  return html`<li>
    <span class=${won ? "badge good" : "badge"}
      >${won === undefined ? "No result" : won ? "Won" : "Lost"}</span
    >
    <span class="grow">${label(gameType)}${how && `, ${how}`}</span>
    <span class="hint">${date(playedAt)}</span>
  </li>`;
}

function Session({ gameType, playedAt, hands, net, chips }) {
  return html`<li>
    <span class=${net > 0 ? "badge good" : "badge"}>${signed(net)}</span>
    <span class="grow">
      ${`${label(gameType)}, ${count(hands, "hand")}`}
      ${chips === "table" && html`<p class="hint">The table’s own chips</p>`}
    </span>
    <span class="hint">${date(playedAt)}</span>
  </li>`;
}

export function Profile({ id, me }) {
  const own = id === me.playerId;
  const { data, error, reload } = useRemote(`/profile/${id}`);
  const wallet = useRemote(own && "/wallet").data;
  if (error?.final) return html`<${Notice} title="No profile">${error.message}<//>`;
  if (!data) return html`<main><${Pending} error=${error} reload=${reload} /></main>`;
  const games = [...data.recentGames, ...data.unscoredGames].sort((one, other) =>
    other.playedAt.localeCompare(one.playedAt),
  );
  return html`<${Sheet} title=${own ? me.username : data.username}>
    ${data.owner && html`<${Owner} owner=${data.owner} />`}
    <dl class="figures">
      <${Figure} name="Games won" value=${data.career.wins} />
      <${Figure} name="Games lost" value=${data.career.losses} />
      ${wallet && html`<${Figure} name="Chips" value=${wallet.balance + wallet.atTables} />`}
    </dl>
    <${Ratings} playerId=${id} />
    ${own ? html`<${Own} me=${me} />` : html`<${Other} username=${data.username} playerId=${id} />`}
    ${
      data.sessions.length > 0 &&
      html`<h2>Sessions with chips</h2>
        <ul class="list" aria-label="Sessions">
          ${data.sessions.map(Session)}
        </ul>`
    }
    ${
      games.length > 0 &&
      html`<h2>Recent games</h2>
        <ul class="list">
          ${games.map(RecentGame)}
        </ul>`
    }
    ${own && html`<${BotKeys} me=${me} />`}
    ${own && html`<${OwnAccount} key=${me.isGuest} />`}
  <//>`;
}
