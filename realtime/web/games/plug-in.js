// A plug-in's own board. The plain one fills in for each part that it lacks, or that throws.

import { html, useErrorBoundary } from "../ui/html.js";
import { toast } from "../ui/toasts.js";
import * as plain from "./plain/index.js";

function report(error) {
  console.error(error);
  toast("This game’s own board has a fault, so the plain one stands in.");
}

const guardComponent = (Own, Plain) => (props) => {
  const [error] = useErrorBoundary(report);
  return html`<${error ? Plain : Own} ...${props} />`;
};

function guardFunction(own, fallback) {
  return (...args) => {
    try {
      return own(...args);
    } catch (error) {
      own = fallback;
      report(error);
      return fallback(...args);
    }
  };
}

const GUARDS = {
  Board: guardComponent,
  Summary: guardComponent,
  scenes: guardFunction,
  narrate: guardFunction,
  outcome: guardFunction,
};

// The page's policy forbids a <style> element.
function addStyles(css) {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
}

export async function loadPlugIn(name) {
  const game = { ...plain };
  try {
    const own = await import(`/api/games/${name}/board.js`);
    if (own.styles) addStyles(own.styles);
    for (const [part, guard] of Object.entries(GUARDS)) {
      if (own[part]) game[part] = guard(own[part], plain[part]);
    }
  } catch (error) {
    report(error);
  }
  return game;
}
