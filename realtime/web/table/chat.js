import { ReportDialog } from "../pages/report.js";
import { html, useLayoutEffect, useRef, useState } from "../ui/html.js";
import { toast } from "../ui/toasts.js";
import { linesAt, unsentAt } from "./log.js";

const PREVIEW_CHARACTERS = 120;

const Line = ({ username, text, onReport }) =>
  username
    ? html`<p>
        <b><bdi>${username}</bdi></b> ${text}${
          onReport &&
          html`<button
            class="flag quiet"
            title="Report"
            aria-label="Report ${username}"
            onClick=${onReport}
          ></button>`
        }
      </p>`
    : html`<p class="hint">${text}</p>`;

export function Chat({ table, hidden }) {
  const log = useRef();
  const [reported, setReported] = useState(null);
  const reporter = (line) => line.playerId !== table.me.playerId && (() => setReported(line));
  const lines = linesAt(table.id).all();
  const unsent = unsentAt(table.id).all();
  const newest = lines.findLast(({ playerId }) => playerId);
  const isNews = useRef(newest).current !== newest;
  useLayoutEffect(() => {
    log.current.scrollTop = log.current.scrollHeight;
  }, [lines.at(-1), unsent.length, hidden]);
  useLayoutEffect(() => {
    const outOfSight = hidden || log.current.getBoundingClientRect().top > innerHeight;
    if (newest && isNews && outOfSight && newest.playerId !== table.me.playerId) {
      toast(`${newest.username}: ${newest.text.slice(0, PREVIEW_CHARACTERS)}`);
    }
  }, [newest]);

  function say(event) {
    event.preventDefault();
    const text = event.target.elements.text.value.trim();
    if (text) table.say(text);
    event.target.reset();
  }
  return html`<div class="chat" hidden=${hidden}>
    <div class="chat-log" role="log" aria-label="Chat" tabindex="0" ref=${log}>
      ${lines.map((line) => html`<${Line} key=${line} ...${line} onReport=${reporter(line)} />`)}
      ${unsent.map(({ text }) => html`<p class="hint" aria-hidden="true">Sending: ${text}</p>`)}
      ${!newest && !unsent.length && html`<p class="empty">Nobody has said anything.</p>`}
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
    ${reported && html`<${ReportDialog} ...${reported} onClose=${() => setReported(null)} />`}
  </div>`;
}
