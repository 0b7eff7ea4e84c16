import { store } from "../state/store.js";
import { html, useLayoutEffect, useRef } from "./html.js";

const SHOWN_MS = 4500;
const MOST_SHOWN = 3;
const toasts = store([]);

export function toast(text) {
  const item = { text };
  toasts.set([...toasts.get(), item].slice(-MOST_SHOWN));
  setTimeout(() => toasts.set(toasts.get().filter((other) => other !== item)), SHOWN_MS);
}

/** An event handler that runs `task`, once at a time for its control, and shows why if it fails. */
export const attempt = (task) => async (event) => {
  const control = event.currentTarget;
  if (control.hasAttribute("aria-busy")) return;
  control.setAttribute("aria-busy", "true");
  try {
    await task(event);
  } catch (error) {
    toast(error.message);
  }
  control.removeAttribute("aria-busy");
};

/** They lie below whatever is marked `data-keep-clear`, such as the page's header. */
export function Toasts() {
  const element = useRef();
  const shown = toasts.use();
  // The page under them may scroll or change while they show.
  useLayoutEffect(() => {
    let frame;
    function place() {
      const kept = [...document.querySelectorAll("[data-keep-clear]")];
      const bottom = Math.max(0, ...kept.map((one) => one.getBoundingClientRect().bottom));
      element.current.style.setProperty("--clear", `${bottom}px`);
      frame = requestAnimationFrame(place);
    }
    if (shown.length) place();
    return () => cancelAnimationFrame(frame);
  }, [shown]);
  return html`<div class="toasts" role="status" ref=${element}>
    ${shown.map((item) => html`<p key=${item}>${item.text}</p>`)}
  </div>`;
}
