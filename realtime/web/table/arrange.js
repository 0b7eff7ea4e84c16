// The host's forms for running the evening: who sits where, and the blinds.

import { Field, Form, useTask } from "../ui/form.js";
import { html, useState } from "../ui/html.js";
import { attempt } from "../ui/toasts.js";
import { label, seatLabel } from "../ui/words.js";

export function Seating({ table }) {
  const [first, setFirst] = useState(null);
  async function pick(seat) {
    setFirst(first === null ? seat : null);
    if (first !== null && first !== seat) await table.call("swap-seats", { seats: [first, seat] });
  }
  return html`<p class="muted">Pick two seats to swap them.</p>
    <div class="seat-choice" role="group" aria-label="Seats">
      ${table.seats.map(
        ({ seat, occupant }) =>
          html`<button aria-pressed=${seat === first} onClick=${attempt(() => pick(seat))}>
            <span class="hint">${seatLabel(seat)}</span>
            <span class="clip">${occupant ? table.name(seat) : "Free"}</span>
          </button>`,
      )}
    </div>
    <p role="status">${table.game.lineUp?.(table)}</p>
    <button onClick=${attempt(() => table.call("shuffle-seats"))}>Shuffle seats</button>`;
}

export function Stakes({ table, onClose }) {
  const { settings, nextSettings } = table.view.table;
  const names = table.info.changeableSettings;
  const task = useTask(async (form) => {
    const read = (name) => {
      const text = form[name].trim();
      if (!/^\d*$/.test(text)) throw new Error(`${label(name)}: enter a whole number, in digits.`);
      return [name, Number(text)];
    };
    await table.call("settings", Object.fromEntries(names.map(read))).catch((error) => {
      const reason = error.issues?.[0]?.message ?? error.message;
      throw new Error(reason.replace(/\b[a-z]+[A-Z]\w*/g, label));
    });
    onClose();
  });
  return html`<${Form} task=${task} submit="Change from the next hand">
    <div class="fields">
      ${names.map(
        (name) =>
          html`<${Field}
            label=${label(name)}
            name=${name}
            inputmode="numeric"
            autocomplete="off"
            defaultValue=${nextSettings[name] ?? settings[name] ?? 0}
          />`,
      )}
    </div>
  <//>`;
}
