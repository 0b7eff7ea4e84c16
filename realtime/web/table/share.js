// The host's links to a table: making, showing and withdrawing them.

import { get, post, remove, unless } from "../net/api.js";
import { savedStore } from "../state/store.js";
import { Choice, useTask } from "../ui/form.js";
import { html, useEffect, useState } from "../ui/html.js";
import { LinkBox } from "../ui/link-box.js";
import { Pending } from "../ui/screen.js";
import { attempt } from "../ui/toasts.js";
import { count, tableTitle } from "../ui/words.js";

const GROUP_USES = 100;
const MOST_KEPT = 40;
const AUDIENCES = {
  group: {
    text: "The group",
    kind: "join",
    uses: GROUP_USES,
    about: "One link for everybody. Whoever has it can take a free seat.",
  },
  one: { text: "One person", kind: "join", uses: 1, about: "It seats one person, once." },
  watchers: { text: "Spectators", kind: "spectator", about: "Whoever has it can watch, not sit." },
};

// The server keeps no link's address, so the browser that made it does.
const made = savedStore("tableside.links", []);

async function make(tableId, audience) {
  const { kind, uses } = AUDIENCES[audience];
  const answer = await post(`/tables/${tableId}/${kind}-link`, { uses });
  const link = { linkId: answer.linkId, url: answer[`${kind}Url`], audience };
  made.set([link, ...made.get()].slice(0, MOST_KEPT));
}

/** The links that still work, with the newest for `audience` as `shown`. */
async function linksAt(tableId, audience) {
  const { links } = await get(`/tables/${tableId}/links`);
  const works = ({ linkId }) => links.some((link) => link.linkId === linkId);
  const shown = made.get().find((link) => link.audience === audience && works(link));
  return { shown, others: links.filter(({ linkId }) => linkId !== shown?.linkId) };
}

const describe = ({ kind, usesLeft }) =>
  kind === "join" ? `Join link, ${count(usesLeft, "use")} left` : "Spectator link";

function Links({ table, audience }) {
  const [links, setLinks] = useState();
  const refresh = () => linksAt(table.id, audience).then(setLinks);
  const makeNew = () => make(table.id, audience).then(refresh);
  const opening = useTask(async () => {
    const found = await linksAt(table.id, audience);
    await (found.shown ? setLinks(found) : makeNew());
  });
  useEffect(() => void opening.run(), []);
  if (!links) return html`<${Pending} error=${opening.error} reload=${opening.run} />`;

  const { shown, others } = links;
  const withdraw = ({ linkId }) =>
    attempt(() => remove(`/tables/${table.id}/links/${linkId}`).catch(unless(404)).then(refresh));
  const title = `Join ${tableTitle(table.view)}`;
  return html`${
    shown
      ? html`<${LinkBox} url=${shown.url} title=${title} about=${AUDIENCES[audience].about} />
          <div class="row even">
            ${audience === "one" && html`<button onClick=${attempt(makeNew)}>Make another</button>`}
            <button class="danger" onClick=${withdraw(shown)}>Withdraw this link</button>
          </div>`
      : html`<p role="status">The link no longer works. Those who used it stay at the table.</p>
          <button class="primary" onClick=${attempt(makeNew)}>Make a new link</button>`
  }
  ${
    others.length > 0 &&
    html`<details>
      <summary>${count(others.length, "other link")}</summary>
      <ul class="list">
        ${others.map(
          (link) =>
            html`<li key=${link.linkId}>
              <span class="grow">${describe(link)}</span>
              <button class="small danger" onClick=${withdraw(link)}>Withdraw</button>
            </li>`,
        )}
      </ul>
    </details>`
  }`;
}

export function Share({ table }) {
  const { status, spectating } = table.view.table;
  const offered = Object.entries(AUDIENCES)
    .filter(([, { kind }]) => (kind === "join" ? status !== "playing" : spectating))
    .map(([audience, { text }]) => [audience, text]);
  const [audience, setAudience] = useState(offered[0]?.[0] ?? "group");
  return html`<${Choice}
      label="Who the link is for"
      options=${offered}
      value=${audience}
      onChange=${setAudience}
    />
    <${Links} key=${audience} table=${table} audience=${audience} />`;
}
