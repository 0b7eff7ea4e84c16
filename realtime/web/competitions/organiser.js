// What only the organiser can do.

import { ConfirmButton } from "../ui/confirm.js";
import { html, useState } from "../ui/html.js";
import { attempt } from "../ui/toasts.js";
import { isServersBot } from "../ui/words.js";
import { EditLevels } from "./levels.js";

export function Organising({ live: { competition, call } }) {
  const { status, freezeout, league, buyIn, entrants, entryOpen, pauseSecondsLeft } = competition;
  const [editing, setEditing] = useState(false);
  const isOpen = status === "open";
  const isStaked = buyIn > 0 && !isOpen;
  const button = (text, action, style) =>
    html`<button key=${action} class=${style} onClick=${attempt(() => call(action))}>
      ${text}
    </button>`;
  return html`<section class="panel stack" aria-label="Organiser">
    <h2>You are the organiser</h2>
    <div class="row">
      ${isOpen && button("Start now", "start", entrants > 1 ? "primary" : undefined)}
      ${status === "paused" && button("Resume", "resume", "primary")}
      ${status === "running" && pauseSecondsLeft > 0 && button("Pause", "pause")}
      ${entryOpen && !league && !buyIn && html`<button data-repeats onClick=${attempt(() => call("add-bot"))}>Add a bot</button>`}
      ${freezeout && !isStaked && html`<button onClick=${() => setEditing(true)}>Edit levels</button>`}
      ${
        league &&
        html`<${ConfirmButton}
          text="Finish the league"
          warning="The standings become final, and nobody can play in it again."
          onConfirm=${() => call("finish")}
        />`
      }
      ${
        !isStaked &&
        html`<${ConfirmButton}
          class="danger"
          text="Call it off"
          warning=${`It ends for everybody, with no winner.${buyIn ? " Every buy-in goes back." : ""}`}
          onConfirm=${() => call("cancel")}
        />`
      }
    </div>
    ${isStaked && html`<p class="hint">Buy-ins are at stake, so only the server’s operator can call it off.</p>`}
    ${editing && html`<${EditLevels} freezeout=${freezeout} call=${call} onClose=${() => setEditing(false)} />`}
  </section>`;
}

export function Remove({ live: { competition, call }, row }) {
  const { playerId, username } = row;
  if (playerId === competition.organiser.playerId) return null;
  const loss = competition.league
    ? "leaves the league, with all their results"
    : "is no longer entered";
  return html`<${ConfirmButton}
    class="small quiet"
    text="Remove"
    warning=${!isServersBot(row) && `${username} ${loss}.`}
    onConfirm=${() => call("remove", { playerId })}
  />`;
}
