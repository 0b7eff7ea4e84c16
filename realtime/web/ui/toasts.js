import { store } from "../state/store.js";
import { html } from "./html.js";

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

export function Toasts() {
  return html`<div class="toasts" role="status">
    ${toasts.use().map((item) => html`<p key=${item}>${item.text}</p>`)}
  </div>`;
}
