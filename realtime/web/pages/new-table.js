import { useRepeatable } from "../net/repeatable.js";
import { createTable, endTable } from "../net/tables.js";
import { go } from "../state/route.js";
import { policiesFor, VISIBILITIES } from "../table/access.js";
import { Dialog } from "../ui/dialog.js";
import { Choice, Field, Form, useTask } from "../ui/form.js";
import { html, useState } from "../ui/html.js";
import { label } from "../ui/words.js";
import { OwnName, takeName } from "./own-name.js";
import { readSettings, SettingField, settingsOf } from "./setting-fields.js";

const OPTIONS = ["name", "visibility", "joinPolicy"];

export function NewTable({ me, games, onClose }) {
  const [game, setGame] = useState(games[0]);
  const [visibility, setVisibility] = useState("public");
  const settings = settingsOf(game);
  const create = useRepeatable(createTable, endTable);
  const task = useTask(async (form) => {
    const { name, joinPolicy, spectating } = form;
    const options = { name, visibility, joinPolicy, spectating: Boolean(spectating) };
    const request = { gameType: game.name, settings: readSettings(settings, form), ...options };
    try {
      await takeName(me, form.username);
      go(`/table/${await create(request)}`);
    } catch (error) {
      throw Object.assign(error, { game });
    }
  });

  const error = task.error?.game === game ? task.error : undefined;
  const issues = error?.issues ?? [];
  const issueAt = (name) => issues.find(({ path }) => path[0] === name);
  const errorAt = (name) => issueAt(name)?.message;
  const fields = [...OPTIONS, ...settings.map(({ name }) => name)];
  const unplaced = issues.filter(({ path }) => !fields.includes(path[0]));
  const grid = (list) =>
    list.length > 0 &&
    html`<div class="fields" key=${game.name}>
      ${list.map((setting) => html`<${SettingField} setting=${setting} issue=${issueAt(setting.name)} />`)}
    </div>`;
  const rare = settings.filter((setting) => setting.rare);

  return html`<${Dialog} title="Create a table" class="pinned" onClose=${onClose}>
    <${Form} task=${{ ...task, error }} submit="Create">
      <${Choice}
        label="Game"
        options=${games.map((one) => [one, label(one.name)])}
        value=${game}
        onChange=${setGame}
      />
      <div class=${me.isGuest ? "fields" : "stack"}>
        <${Field}
          label="Table name"
          name="name"
          placeholder="Optional"
          autocomplete="off"
          error=${errorAt("name")}
        /><${OwnName} me=${me} />
      </div>
      <div class="fields">
        <${Field}
          label="Who can find it"
          options=${VISIBILITIES}
          value=${visibility}
          error=${errorAt("visibility")}
          onChange=${(event) => setVisibility(event.target.value)}
        />
        <${Field}
          key=${visibility}
          label="Who can sit"
          name="joinPolicy"
          options=${policiesFor(visibility)}
          error=${errorAt("joinPolicy")}
        />
      </div>
      <${Field} type="checkbox" label="Allow spectators" name="spectating" defaultChecked />
      ${grid(settings.filter((setting) => !setting.rare))}
      ${
        rare.length > 0 &&
        html`<details open=${rare.some(({ name }) => errorAt(name))}>
          <summary>More settings</summary>
          ${grid(rare)}
        </details>`
      }
      ${unplaced.map(({ message }) => html`<p class="error">${message}</p>`)}
    <//>
  <//>`;
}
