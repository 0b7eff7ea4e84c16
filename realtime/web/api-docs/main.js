import { html, render, useEffect, useState } from "../ui/html.js";
import { sectionsOf } from "./entries.js";
import { Components, Fold, Prose, withCode } from "./schema.js";

const EXAMPLE = `# Sign in as a guest, and open a Spades table.
GUEST=$(curl -s -X POST ${location.origin}/api/auth/guest)
curl -s ${location.origin}/api/games/spades/tables -d '{"name": "Friday"}' \\
  -H "x-session-id: $(echo "$GUEST" | jq -r .sessionId)" \\
  -H "x-player-id: $(echo "$GUEST" | jq -r .playerId)"`;

const anchorOf = (section) => section.title.replaceAll(/\W/g, "-");

function Reference({ api, sections }) {
  const [search, setSearch] = useState("");
  const words = search.toLowerCase().split(/\s+/);
  const matches = (section, { verb, name, summary }) => {
    const text = [section.title, section.description, verb, name, summary].join(" ").toLowerCase();
    return words.every((word) => text.includes(word));
  };
  const found = sections
    .map((section) => ({
      ...section,
      entries: section.entries.filter((entry) => matches(section, entry)),
    }))
    .filter(({ entries }) => entries.length);
  // The browser looked for the address's anchor before there was a page.
  useEffect(() => document.getElementById(location.hash.slice(1))?.scrollIntoView(), []);
  return html`<${Components.Provider} value=${api.components.schemas}>
    <nav aria-label="Sections">
      ${found.map((section) => html`<a href="#${anchorOf(section)}">${section.title}</a>`)}
    </nav>
    <main class="stack">
      <h1>API reference <span class="badge">${api.info.version}</span></h1>
      <${Prose} text=${api.info.description} />
      <pre class="panel example" tabindex="0"><code>${EXAMPLE}</code></pre>
      <input
        type="search"
        aria-label="Find a route or message"
        placeholder="Find a route or message"
        onInput=${(event) => setSearch(event.target.value)}
      />
      ${found.map((section) => html`<${Section} key=${section.title} section=${section} />`)}
      ${!found.length && html`<p class="muted" role="status">Nothing matches.</p>`}
    </main>
  <//>`;
}

function Section({ section }) {
  return html`<section class="stack" id=${anchorOf(section)}>
    <h2>${section.title}</h2>
    <${Prose} text=${section.description} />
    <div class="panel entries">
      ${section.entries.map((entry) => html`<${Entry} key=${entry.id} ...${entry} />`)}
    </div>
  </section>`;
}

function Entry({ id, verb, name, summary, body }) {
  const heading = html`<span class="badge verb ${verb}">${verb}</span>
    <code class="name">${name}</code>
    <span class="hint">${withCode(summary)}</span>`;
  const linked = location.hash === `#${id}`;
  return html`<${Fold} id=${id} class="entry" summary=${heading} startOpen=${linked}>
    ${body}
    <a class="hint" href="#${id}">Link to this</a>
  <//>`;
}

async function load() {
  const answer = await fetch("/openapi.json").catch(() => null);
  if (!answer?.ok) {
    return html`<main><p role="alert">The server did not answer. Reload to try again.</p></main>`;
  }
  const api = await answer.json();
  return html`<${Reference} api=${api} sections=${sectionsOf(api)} />`;
}

render(
  html`<header class="topbar">
      <a class="brand" href="/">Tableside</a>
      <a class="button quiet small" href="/openapi.json">openapi.json</a>
    </header>
    <div class="reference">${await load()}</div>`,
  document.body,
);
