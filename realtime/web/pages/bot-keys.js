// A player's own bots, and the keys with which they sign in.

import { post, remove } from "../net/api.js";
import { useRemote } from "../net/remote.js";
import { href } from "../state/route.js";
import { ConfirmButton } from "../ui/confirm.js";
import { Dialog } from "../ui/dialog.js";
import { Field, Form, useTask } from "../ui/form.js";
import { html, useState } from "../ui/html.js";
import { attempt } from "../ui/toasts.js";
import { date } from "../ui/words.js";

const POLL_SECONDS = 10;

const ProfileLink = ({ playerId, username }) =>
  html`<a class="name" href=${href(`/profile/${playerId}`)}><bdi>${username}</bdi></a>`;

/** For a bot's own profile. */
export const Owner = ({ owner }) =>
  html`<p class="muted">A bot, run by <${ProfileLink} ...${owner} />.</p>`;

function NewKey({ made: { key, username }, onClose }) {
  const [copied, setCopied] = useState(false);
  const copy = () => navigator.clipboard.writeText(key).then(() => setCopied(true));
  const server = (location.origin + href("")).replace(/\/?#$/, "");
  const select = (event) => event.target.select();
  return html`<${Dialog} title=${`The key of ${username}`} onClose=${onClose}>
    <div class="stack">
      <${Field}
        label="Key"
        readonly
        value=${key}
        hint="Copy it now: it is shown only this once. Whoever has it plays as this bot."
        onFocus=${select}
      />
      ${
        navigator.clipboard &&
        html`<button class="primary" onClick=${attempt(copy)}>
          ${copied ? "Copied" : "Copy key"}
        </button>`
      }
      <${Field}
        label="Command"
        readonly
        value=${`tableside bot bot.py --queue spades --url ${server}`}
        hint="Put the key in the environment variable TABLESIDE_KEY, and run this with your bot’s file."
        onFocus=${select}
      />
    </div>
  <//>`;
}

function Bot({ bot, then }) {
  return html`<li>
    <span class="grow">
      <${ProfileLink} ...${bot} />
      <p class="hint">${`Key made ${date(bot.createdAt)}`}</p>
    </span>
    ${bot.online && html`<span class="badge good">online</span>`}
    <${ConfirmButton}
      text="Withdraw key"
      warning=${`${bot.username} is disconnected at once. A new key with the same name brings it back, with its rating.`}
      onConfirm=${() => remove(`/auth/keys/${bot.playerId}`).then(then)}
    />
  </li>`;
}

export function BotKeys({ me }) {
  const { data, reload } = useRemote("/auth/keys", { seconds: POLL_SECONDS });
  const [made, setMade] = useState();
  // A key whose answer was lost is listed all the same, so that it can be withdrawn.
  const task = useTask(async ({ botName }) =>
    setMade(await post("/auth/keys", { name: botName }).finally(reload)),
  );
  const lasting = me.isGuest ? " A guest’s bots go 30 days after the guest’s last visit." : "";
  return html`<section class="stack" aria-label="Your bots">
    <h2>Your bots</h2>
    <p class="hint">${`A key lets a program of yours play here under its own name.${lasting}`}</p>
    ${
      data?.keys.length > 0 &&
      html`<ul class="list">
        ${data.keys.map((bot) => html`<${Bot} key=${bot.playerId} bot=${bot} then=${reload} />`)}
      </ul>`
    }
    <${Form} key=${made?.key} task=${task} submit="Make a key" secondary>
      <${Field} label="New bot’s name" name="botName" autocomplete="off" />
    <//>
    ${made && html`<${NewKey} made=${made} onClose=${() => setMade()} />`}
  </section>`;
}
