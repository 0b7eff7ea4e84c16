import { connection, send } from "../net/socket.js";
import { html, useLayoutEffect, useRef } from "../ui/html.js";
import { toast } from "../ui/toasts.js";
import { chatAt } from "./chat-log.js";

const PREVIEW_CHARACTERS = 120;

export function Chat({ table, hidden }) {
  const log = useRef();
  const lines = chatAt(table.id);
  const newest = lines.at(-1);
  const isNews = useRef(newest).current !== newest;
  useLayoutEffect(() => {
    log.current.scrollTop = log.current.scrollHeight;
  }, [newest, hidden]);
  useLayoutEffect(() => {
    const outOfSight = hidden || log.current.getBoundingClientRect().top > innerHeight;
    if (newest && isNews && outOfSight && newest.playerId !== table.me.playerId) {
      toast(`${newest.username}: ${newest.text.slice(0, PREVIEW_CHARACTERS)}`);
    }
  }, [newest]);

  function say(event) {
    event.preventDefault();
    const text = event.target.elements.text.value.trim();
    if (!text || connection.get() !== "open") return;
    send("CHAT", { tableId: table.id, text });
    event.target.reset();
  }
  return html`<div class="chat" hidden=${hidden}>
    <div class="chat-log" role="log" aria-label="Chat" tabindex="0" ref=${log}>
      ${lines.map(
        (line) =>
          html`<p key=${line}>
            <b><bdi>${line.username}</bdi></b> ${line.text}
          </p>`,
      )}
      ${!newest && html`<p class="empty">Nobody has said anything.</p>`}
    </div>
    ${
      table.view.mySeat === null
        ? html`<p class="hint">Only seated players can write.</p>`
        : html`<form class="row" onSubmit=${say}>
            <input
              class="grow"
              name="text"
              aria-label="Message"
              placeholder="Say something"
              maxlength="500"
              autocomplete="off"
              size="1"
            />
            <button>Send</button>
          </form>`
    }
  </div>`;
}
