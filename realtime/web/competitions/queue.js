// "Play people": asking for a game, and waiting for it.

import { useRemote } from "../net/remote.js";
import { useFriends } from "../pages/inbox.js";
import { OwnName, takeName } from "../pages/own-name.js";
import { href } from "../state/route.js";
import { savedStore } from "../state/store.js";
import { Choice, Field, Form, useTask } from "../ui/form.js";
import { html, useEffect } from "../ui/html.js";
import { Pending, Sheet } from "../ui/screen.js";
import { attempt } from "../ui/toasts.js";
import { label, number } from "../ui/words.js";
import { Ticking } from "./clock.js";
import {
  isWaiting,
  joinQueue,
  leaveQueue,
  meetsBots,
  refreshTicket,
  takeBots,
  ticket,
} from "./ticket.js";

const POLL_SECONDS = 5;

const lastGame = savedStore("tableside.queue-game", "spades");

/** A hook: the rated game that was last chosen, and the control that chooses another. */
export function useGameChoice(games = []) {
  const wanted = lastGame.use();
  const game = games.find(({ gameType }) => gameType === wanted) ?? games[0];
  const options = games.map(({ gameType }) => [gameType, label(gameType)]);
  const control = html`<${Choice}
    label="Game"
    options=${options}
    value=${game?.gameType}
    onChange=${lastGame.set}
  />`;
  return [game, control];
}

function Ask({ me, games, friends }) {
  const [game, choice] = useGameChoice(games);
  const task = useTask(async ({ username, partnerId }) => {
    await takeName(me, username);
    await joinQueue(game.gameType, partnerId || undefined);
  });
  const partners = [
    ["", "Anybody"],
    ...friends.map(({ playerId, username }) => [playerId, username]),
  ];
  return html`<${Form} task=${task} submit="Find a game">
    ${choice}
    <p class="muted">
      ${`You meet players of about your strength, and the game is rated. ${game.waiting ? `Waiting now: ${number(game.waiting)}.` : ""}`}
    </p>
    <${OwnName} me=${me} />
    ${game.teams && friends.length > 0 && html`<${Field} label="Your partner" name="partnerId" options=${partners} />`}
    <${Field}
      type="checkbox"
      label="Also meet bots that people have written"
      hint=${game.botsWaiting ? `Bots waiting now: ${number(game.botsWaiting)}.` : undefined}
      checked=${meetsBots.use()}
      onChange=${(event) => meetsBots.set(event.target.checked)}
    />
  <//>`;
}

function Wait({
  held: { status, gameType, partnerId, waitedSeconds, heardAt, botsOffered },
  friends,
}) {
  const partner =
    friends.find(({ playerId }) => playerId === partnerId)?.username ?? "your partner";
  const awaitsPartner = status === "waiting_for_partner";
  const waited = () => Math.floor(waitedSeconds + (performance.now() - heardAt) / 1000);
  const advice = botsOffered
    ? "No game has come up yet. You can wait on, or play bots, which is not rated."
    : "You can look around meanwhile. You are taken to the table when it is ready.";
  return html`<section class="progress" aria-label="Queue">
      <h2>
        ${awaitsPartner ? `Waiting for ${partner} to accept` : `Looking for a game of ${label(gameType)}`}
      </h2>
      <p class="time"><${Ticking} seconds=${waited} /></p>
    </section>
    <p class="muted" role="status">${advice}</p>
    ${botsOffered && html`<button class="primary" onClick=${attempt(takeBots)}>Play bots</button>`}
    <button onClick=${attempt(leaveQueue)}>Stop looking</button>`;
}

export function QueuePage({ me }) {
  const { data, ...asking } = useRemote("/queue/games", { seconds: POLL_SECONDS });
  const friends = useFriends().data?.friends ?? [];
  const held = ticket.use();
  // The socket does not say when a partner has accepted.
  useEffect(() => void refreshTicket(), [data]);
  function content() {
    if (!data) return html`<${Pending} ...${asking} />`;
    if (isWaiting(held)) return html`<${Wait} held=${held} friends=${friends} />`;
    if (held?.status !== "matched")
      return html`<${Ask} me=${me} games=${data.games} friends=${friends} />`;
    return html`<p class="muted">Your game is on. Finish it before you ask for another.</p>
      <a class="button primary" href=${href(`/table/${held.tableId}`)}>Go to your table</a>`;
  }
  return html`<${Sheet} title="Play people">
    ${content()}
    <p class="hint"><a href=${href("/leaderboard")}>Leaderboard</a></p>
  <//>`;
}
