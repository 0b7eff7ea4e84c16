import { html, useId, useRef, useState } from "./html.js";
import { number } from "./words.js";

/** A hook: runs `task` once at a time, and keeps its error. */
export function useTask(task) {
  const [state, setState] = useState({});
  const running = useRef(false);
  async function run(...values) {
    if (running.current) return;
    running.current = true;
    setState({ busy: true });
    try {
      setState({ result: await task(...values) });
    } catch (error) {
      setState({ error });
    }
    running.current = false;
  }
  return { ...state, run };
}

/** Hands its named fields to a `useTask`, and shows the error or the sentence that comes back. */
export function Form({ task, submit, secondary, danger, children }) {
  const onSubmit = (event) => {
    event.preventDefault();
    task.run(Object.fromEntries(new FormData(event.target)));
  };
  const look = danger ? "danger" : secondary ? undefined : "primary";
  return html`<form class="stack" novalidate onSubmit=${onSubmit}>
    ${children} ${task.error && html`<p class="error" role="alert">${task.error.message}</p>`}
    ${task.result && html`<p class="done" role="status">${task.result}</p>`}
    <button class=${look} aria-busy=${task.busy}>${submit}</button>
  </form>`;
}

/** A labelled input; with `options`, a list of `[value, text]`, a select. */
export function Field({ label, hint, error, options, ...attributes }) {
  const id = useId();
  const note = error ?? hint;
  const shared = { id, "aria-invalid": Boolean(error), ...attributes };
  if (note) shared["aria-describedby"] = `${id}-note`;
  const control = options
    ? html`<select ...${shared}>
        ${options.map(([value, text]) => html`<option key=${value} value=${value}>${text}</option>`)}
      </select>`
    : html`<input ...${shared} />`;
  return html`<div class=${attributes.type === "checkbox" ? "field check" : "field"}>
    <label for=${id}>${label}</label>
    ${control} ${note && html`<p id="${id}-note" class=${error ? "error" : "hint"}>${note}</p>`}
  </div>`;
}

/** One of a few, as a row of buttons. */
export function Choice({ label, options, value, onChange }) {
  return html`<div class="choice" role="group" aria-label=${label}>
    ${options.map(
      ([option, text]) =>
        html`<button
          type="button"
          aria-pressed=${option === value}
          onClick=${() => onChange(option)}
        >
          ${text}
        </button>`,
    )}
  </div>`;
}

/** A whole number, by slider or typed. `value` is what was typed, so it may be out of range. */
export function Amount({ label, min, max, value, onChange }) {
  const shared = { min, max, value, onInput: (event) => onChange(event.target.value) };
  const id = useId();
  const valid = isWithin(value, min, max);
  return html`<div class="amount">
    <input type="range" aria-label="${label} slider" ...${shared} />
    <input
      type="number"
      inputmode="numeric"
      aria-label=${label}
      aria-invalid=${!valid}
      aria-describedby=${id}
      ...${shared}
    />
    <p id=${id} class="error" aria-live="polite">
      ${!valid && `Enter a whole number from ${number(min)} to ${number(max)}.`}
    </p>
  </div>`;
}

export const isWithin = (typed, min, max) =>
  typed !== "" && Number.isInteger(+typed) && +typed >= min && +typed <= max;
