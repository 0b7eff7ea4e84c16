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
export function Notice({ title, children }) {
  return html`<${Sheet} title=${title}>
    <p class="muted">${children}</p>
    <a class="button primary" href=${href("/")}>Go to the lobby</a>
  <//>`;
}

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
    if (failed) return html`<p class="empty">This part could not be loaded. Reload the page.</p>`;
    return Loaded && html`<${Loaded} ...${props} />`;
  };
}
