import { useRemote } from "../net/remote.js";
import { href } from "../state/route.js";
import { savedStore } from "../state/store.js";
import { Choice } from "../ui/form.js";
import { classes, html } from "../ui/html.js";
import { Pending, Sheet } from "../ui/screen.js";
import { number } from "../ui/words.js";
import { useGameChoice } from "./queue.js";

const BOARDS = {
  people: { name: "People", empty: "Nobody has played ten rated games of this to the end yet." },
  bots: { name: "Bots", empty: "No bot has played ten rated games of this to the end yet." },
  mine: { name: "Your bots", empty: "Your bots have not played each other at this game yet." },
};

const lastBoard = savedStore("tableside.leaderboard", "people");

function Leaders({ gameType, board, me }) {
  const { data, ...asking } = useRemote(`/leaderboard?gameType=${gameType}&board=${board}`);
  if (!data) return html`<${Pending} ...${asking} />`;
  if (!data.players.length) return html`<p class="empty">${BOARDS[board].empty}</p>`;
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
  const hasBots = useRemote("/auth/keys").data?.keys.length > 0;
  const names = Object.entries(BOARDS).map(([board, { name }]) => [board, name]);
  const boards = names.filter(([board]) => board !== "mine" || hasBots);
  const wanted = lastBoard.use();
  const [board] = boards.find(([board]) => board === wanted) ?? boards[0];
  return html`<${Sheet} title="Leaderboard">
    <${Choice} label="Players" options=${boards} value=${board} onChange=${lastBoard.set} />
    ${game ? html`${choice}<${Leaders} gameType=${game.gameType} board=${board} me=${me} />` : html`<${Pending} ...${asking} />`}
    <a class="button primary" href=${href("/queue")}>Play people</a>
  <//>`;
}
