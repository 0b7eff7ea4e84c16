import { useRemote } from "../net/remote.js";
import { href } from "../state/route.js";
import { classes, html } from "../ui/html.js";
import { Pending, Sheet } from "../ui/screen.js";
import { number } from "../ui/words.js";
import { useGameChoice } from "./queue.js";

function Leaders({ gameType, me }) {
  const { data, ...asking } = useRemote(`/leaderboard?gameType=${gameType}`);
  if (!data) return html`<${Pending} ...${asking} />`;
  if (!data.players.length) return html`<p class="empty">Nobody has a rating in this game yet.</p>`;
  return html`<table class="standings" aria-label="Leaderboard">
    <thead>
      <tr>
        <th class="place"><abbr title="Place">#</abbr></th>
        <th class="clip">Player</th>
        <th>Games</th>
        <th>Rating</th>
      </tr>
    </thead>
    <tbody>
      ${data.players.map(
        ({ playerId, username, rating, games }, index) =>
          html`<tr key=${playerId} class=${classes(playerId === me.playerId && "own")}>
            <td class="place">${index + 1}</td>
            <th scope="row" class="clip">
              <a class="name" href=${href(`/profile/${playerId}`)}><bdi>${username}</bdi></a>
            </th>
            <td>${number(games)}</td>
            <td>${rating}</td>
          </tr>`,
      )}
    </tbody>
  </table>`;
}

export function Leaderboard({ me }) {
  const { data, ...asking } = useRemote("/queue/games");
  const [game, choice] = useGameChoice(data?.games);
  return html`<${Sheet} title="Leaderboard">
    ${game ? html`${choice}<${Leaders} gameType=${game.gameType} me=${me} />` : html`<${Pending} ...${asking} />`}
    <a class="button primary" href=${href("/queue")}>Play people</a>
  <//>`;
}
