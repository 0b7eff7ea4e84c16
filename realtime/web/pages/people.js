// Lists of players, and the search that finds them.

import { useRemote } from "../net/remote.js";
import { href } from "../state/route.js";
import { classes, html, useEffect, useState } from "../ui/html.js";
import { Pending } from "../ui/screen.js";

const TYPING_PAUSE_MS = 250;

function presence({ presenceStatus, tableInfo }) {
  if (presenceStatus !== "in-game") return presenceStatus;
  return tableInfo?.tableName ? `at ${tableInfo.tableName}` : "at a table";
}

/** `actions(person)` draws the buttons of each row. */
export function People({ people, actions }) {
  return html`<ul class="list">
    ${people.map(
      (person) =>
        html`<li key=${person.playerId}>
          ${person.presenceStatus && html`<i class=${classes("dot", person.presenceStatus !== "offline" && "on")} />`}
          <div class="grow">
            <p class="clip">
              <a class="name" href=${href(`/profile/${person.playerId}`)}>${person.username}</a>
            </p>
            <p class="hint clip">${presence(person)}</p>
          </div>
          <div class="row-actions">${actions(person)}</div>
        </li>`,
    )}
  </ul>`;
}

/** Shows its children until something is typed. */
export function PlayerSearch({ actions, children }) {
  const [typed, setTyped] = useState("");
  const [username, setUsername] = useState("");
  useEffect(() => {
    const timer = setTimeout(() => setUsername(typed.trim()), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  const { data, ...asking } = useRemote(
    username && `/players/search?${new URLSearchParams({ username })}`,
  );
  return html`<input
      type="search"
      aria-label="Find a player"
      placeholder="Find a player by name"
      maxlength="50"
      onInput=${(event) => setTyped(event.target.value)}
    />
    ${!username && children} ${username && !data && html`<${Pending} ...${asking} />`}
    ${data?.players.length === 0 && html`<p class="empty">No name starts like that.</p>`}
    ${data?.players.length > 0 && html`<${People} people=${data.players} actions=${actions} />`}`;
}
