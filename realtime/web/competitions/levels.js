// The form in which an organiser edits a tournament's levels.

import { Dialog } from "../ui/dialog.js";
import { Form, useTask } from "../ui/form.js";
import { html, useState } from "../ui/html.js";
import { levelNumber } from "./clock.js";
import { readNumber } from "./numbers.js";

const MOST_LEVELS = 100;
const BREAK = { minutes: 5, smallBlind: 0, bigBlind: 0, ante: 0, isBreak: true };
const CHIPS = { min: 0, max: 1_000_000_000 };
const FIELDS = {
  minutes: { text: "Mins", min: 0.01, max: 1440, fractions: true },
  smallBlind: { text: "Small", ...CHIPS },
  bigBlind: { text: "Big", ...CHIPS },
  ante: { text: "Ante", ...CHIPS },
};

const doubled = ({ minutes, smallBlind, bigBlind, ante }) => ({
  minutes,
  smallBlind: 2 * smallBlind,
  bigBlind: 2 * bigBlind,
  ante: 2 * ante,
});

export function EditLevels({ freezeout, call, onClose }) {
  const [rows, setRows] = useState(freezeout.levels);
  const begun = (freezeout.level ?? -1) + 1;
  const nameOf = (index) =>
    `${rows[index].isBreak ? "Break before level" : "Level"} ${levelNumber(rows, index)}`;
  function read(row, index) {
    const values = Object.entries(FIELDS).map(([name, field]) => {
      const text = `${nameOf(index)}, ${field.text.toLowerCase()}`;
      return [name, readNumber(String(row[name]) || "0", { ...field, text })];
    });
    const level = { ...row, ...Object.fromEntries(values) };
    if (level.isBreak || level.bigBlind > level.smallBlind) return level;
    throw new Error(`${nameOf(index)}: the big blind must be larger than the small blind.`);
  }
  const task = useTask(() => call("levels", { levels: rows.map(read) }).then(onClose));
  const splice = (index, removed, ...added) =>
    setRows([...rows.slice(0, index), ...added, ...rows.slice(index + removed)]);

  const cell = (row, index, name) =>
    html`<td>
      <input
        aria-label=${`${nameOf(index)}, ${FIELDS[name].text.toLowerCase()}`}
        inputmode=${FIELDS[name].fractions ? "decimal" : "numeric"}
        autocomplete="off"
        disabled=${index < begun}
        value=${row[name]}
        onInput=${(event) => splice(index, 1, { ...row, [name]: event.target.value })}
      />
    </td>`;
  function change({ target }, index) {
    const changes = {
      break: () => splice(index, 0, BREAK),
      level: () => splice(index + 1, 0, doubled(rows[index])),
      remove: () => splice(index, 1),
    };
    changes[target.value]();
    target.value = "";
  }
  const hasRoom = rows.length < MOST_LEVELS;
  const draw = (row, index) =>
    html`<tr>
      <th scope="row">
        ${row.isBreak ? html`<span class="unseen">Break</span>` : levelNumber(rows, index)}
      </th>
      ${cell(row, index, "minutes")}
      ${row.isBreak ? html`<td colspan="3" class="muted">Break</td>` : ["smallBlind", "bigBlind", "ante"].map((name) => cell(row, index, name))}
      <td>
        <select
          aria-label=${`Change ${nameOf(index).toLowerCase()}`}
          disabled=${index < begun - 1}
          onChange=${(event) => change(event, index)}
        >
          <option value="" hidden>⋯</option>
          <option value="break" disabled=${!hasRoom || row.isBreak || index < begun}>
            Add a break before
          </option>
          <option value="level" disabled=${!hasRoom || row.isBreak}>Add a level after</option>
          <option value="remove" disabled=${rows.length < 2 || index < begun}>Remove</option>
        </select>
      </td>
    </tr>`;

  return html`<${Dialog} title="Edit levels" class="pinned" onClose=${onClose}>
    <${Form} task=${task} submit="Save">
      <table class="level-form">
        <thead>
          <tr>
            <th><span class="unseen">Level</span></th>
            ${Object.values(FIELDS).map(({ text }) => html`<th>${text}</th>`)}
            <th><span class="unseen">Change</span></th>
          </tr>
        </thead>
        <tbody>
          ${rows.map(draw)}
        </tbody>
      </table>
      <p class="hint">
        ${begun ? "Levels that have begun stay as they are." : "Once you save, the levels no longer follow the number of players."}
      </p>
    <//>
  <//>`;
}
