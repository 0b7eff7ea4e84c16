// Under the felt: what can be done with the selected thing, and the player's hand.

import { classes, html, useLayoutEffect, useRef, useState } from "../ui/html.js";
import { actionsFor } from "./actions.js";
import { mayPlay } from "./seats.js";
import { describe } from "./shapes.js";
import { Things } from "./thing.js";

const NARROW_PX = 520;
const MOST_BUTTONS_IF_NARROW = 5;

/** A hook: an element's width, and a new render when it changes. */
function useWidth(element) {
  const [width, setWidth] = useState(Infinity);
  useLayoutEffect(() => {
    const resized = new ResizeObserver(() => setWidth(element.current.clientWidth));
    resized.observe(element.current);
    return () => resized.disconnect();
  }, []);
  return width;
}

function Actions({ table, narrow, playing }) {
  const thing = table.scene().find(table.selected.use());
  let actions = thing ? actionsFor(table, thing) : [];
  if (narrow && actions.length > MOST_BUTTONS_IF_NARROW) {
    const run = () => table.dialog.set({ kind: "more", key: thing.key });
    actions = [
      ...actions.slice(0, MOST_BUTTONS_IF_NARROW - 1),
      { text: "More", run, enabled: true },
    ];
  }
  const button = ({ text, key, run, enabled, repeats }, index) =>
    html`<button
      key=${text}
      class=${classes(index === 0 && "primary")}
      disabled=${!enabled}
      aria-keyshortcuts=${key}
      data-repeats=${repeats || null}
      onClick=${() => run()}
    >
      ${text}<kbd aria-hidden="true">${key}</kbd>
    </button>`;
  const idle = playing
    ? "Drag things around, or select one for more."
    : "Every seat is taken, so you are watching.";
  return html`<div class="actions" role="group" aria-label="Actions" tabindex="-1">
    <p class=${thing ? "subject clip" : "muted"} aria-live="polite">
      ${thing ? describe(thing) : idle}
    </p>
    ${thing && html`<div class="buttons">${actions.map(button)}</div>`}
  </div>`;
}

function Hand({ table, cards, width, onPress }) {
  const element = useRef();
  const [scrolls, setScrolls] = useState(false);
  useLayoutEffect(
    () => setScrolls(element.current.scrollWidth > element.current.clientWidth),
    [cards, width],
  );
  return html`<section
    ref=${element}
    class=${classes("hand", table.overHand.use() && "ready", scrolls && "scrolls")}
    aria-label="Your hand"
    data-repeats
  >
    ${
      cards.length
        ? html`<${Things} table=${table} things=${cards} onPress=${onPress} />`
        : html`<p class="hint">Your hand. Drag cards here: the others do not see them.</p>`
    }
  </section>`;
}

export function Dock({ table, pointers }) {
  const { hand } = table.scene();
  const element = useRef();
  const width = useWidth(element);
  const playing = mayPlay(table.state.get(), table.me);
  return html`<div class="dock" ref=${element}>
    <${Actions} table=${table} narrow=${width < NARROW_PX} playing=${playing} />
    ${(playing || hand.length > 0) && html`<${Hand} table=${table} cards=${hand} width=${width} onPress=${pointers.press} />`}
  </div>`;
}
