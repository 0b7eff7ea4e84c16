// What screens have in common.

import { href } from "../state/route.js";
import { html, useEffect, useLayoutEffect, useState } from "./html.js";

export function useTitle(title) {
  useLayoutEffect(() => {
    document.title = title ? `${title} · Tableside` : "Tableside";
  }, [title]);
}

/** A narrow page with one heading. */
export function Sheet({ title, children }) {
  useTitle(title);
  return html`<main class="sheet panel stack">
    <h1>${title}</h1>
    ${children}
  </main>`;
}

/** A dead end, and the way out of it. */
export function Notice({ title, offer, children }) {
  return html`<${Sheet} title=${title}>
    <p class="muted">${children}</p>
    ${offer}
    <a class="button primary" href=${href("/")}>Go to the lobby</a>
  <//>`;
}

/** Stands in for what has not come yet, or could not be fetched. It takes a `useRemote`'s fields. */
export function Pending({ error, reload }) {
  if (!error) return html`<p class="empty loading">Loading…</p>`;
  return html`<div class="empty">
    <p class="error" role="alert">${error.message}</p>
    <button type="button" onClick=${() => reload()}>Try again</button>
  </div>`;
}

// A browser remembers that a module failed, until the page is loaded again.
const UNLOADED = {
  error: { message: "This part of the page could not be loaded." },
  reload: () => location.reload(),
};

/** A component whose module is fetched when it is first drawn. */
export function lazy(load, name) {
  let Loaded;
  return (props) => {
    const [failed, setFailed] = useState();
    useEffect(() => {
      load().then(
        (module) => {
          Loaded = module[name];
          setFailed(false);
        },
        () => setFailed(true),
      );
    }, []);
    return Loaded ? html`<${Loaded} ...${props} />` : html`<${Pending} ...${failed && UNLOADED} />`;
  };
}
