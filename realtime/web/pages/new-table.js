import { useRepeatable } from "../net/repeatable.js";
import { createTable, endTable } from "../net/tables.js";
import { lastSettings, settingsToOffer } from "../state/preferences.js";
import { go } from "../state/route.js";
import { policiesFor, VISIBILITIES } from "../table/access.js";
import { Dialog } from "../ui/dialog.js";
import { Choice, Field, Form, useTask } from "../ui/form.js";
import { html, useState } from "../ui/html.js";
import { label } from "../ui/words.js";
import { OwnName, takeName } from "./own-name.js";
import { readSettings, SettingField, settingsOf } from "./setting-fields.js";

const OPTIONS = ["name", "visibility", "joinPolicy", "chips", "timeBankSec"];
const CHIP_SOURCES = [
  ["wallet", "From wallets"],
  ["table", "The table’s own"],
];
const USUAL_TIME_BANK_SECONDS = 30;

/** What cannot be read goes as it was typed, so that the server names the fault. */
const readSeconds = (text = "") => (Number.isFinite(+text) ? +text : text);

export function NewTable({ me, games, onClose }) {
  const [game, setGame] = useState(games[0]);
  const [visibility, setVisibility] = useState("public");
  const [wantsOwnChips, setWantsOwnChips] = useState(true);
  const [presets, setPresets] = useState({});
  const preset = presets[game.name];
  const settings = settingsOf(game, preset ?? settingsToOffer(game.name));
  const chips = wantsOwnChips && visibility === "private" ? "table" : "wallet";
  const create = useRepeatable(createTable, endTable);
  const task = useTask(async (form) => {
    const request = {
      gameType: game.name,
      settings: readSettings(settings, form),
      name: form.name,
      visibility,
      joinPolicy: form.joinPolicy,
      spectating: Boolean(form.spectating),
      autoStart: false,
      chips: game.chips ? chips : undefined,
      timeBankSec: readSeconds(form.timeBankSec),
    };
    try {
      await takeName(me, form.username);
      const tableId = await create(request);
      lastSettings.set({ ...lastSettings.get(), [game.name]: request.settings });
      go(`/table/${tableId}`);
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
  function chooseChips({ target }) {
    setWantsOwnChips(target.value === "table");
    if (target.value === "table") setVisibility("private");
  }
  // A new key gives a field its starting value again.
  const field = (setting) =>
    html`<${SettingField}
      key=${[game.name, setting.name, setting.fromPreset && JSON.stringify(preset)].join()}
      setting=${setting}
      issue=${issueAt(setting.name)}
      onPreset=${(value) => setPresets({ ...presets, [game.name]: { [setting.name]: value } })}
    />`;
  const timeBank = html`<${Field}
    key="${game.name} time bank"
    label="Time bank (sec)"
    name="timeBankSec"
    inputmode="numeric"
    autocomplete="off"
    placeholder="None"
    defaultValue=${game.chips ? USUAL_TIME_BANK_SECONDS : undefined}
    error=${errorAt("timeBankSec") && "Enter a whole number from 0 to 600."}
  />`;
  const usual = settings.filter((setting) => !setting.rare);
  const isTurnTime = ({ name }) => name === "turnTimeSec";
  const isClock = ({ name }) => name.startsWith("turnTime");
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
      ${
        game.chips &&
        html`<${Field}
          label="Chips"
          options=${CHIP_SOURCES}
          value=${chips}
          hint=${chips === "table" && "They touch no wallet. The table stays private, and friends come by link."}
          error=${errorAt("chips")}
          onChange=${chooseChips}
        />`
      }
      <div class="fields">${usual.filter((setting) => !isClock(setting)).map(field)}</div>
      <div class="fields">
        ${usual.filter(isClock).flatMap((setting) => [field(setting), isTurnTime(setting) && timeBank])}
      </div>
      ${
        rare.length > 0 &&
        html`<details open=${rare.some(({ name }) => errorAt(name)) || undefined}>
          <summary>More settings</summary>
          <div class="fields">${rare.map(field)}</div>
        </details>`
      }
      ${unplaced.map(({ message }) => html`<p class="error">${message}</p>`)}
    <//>
  <//>`;
}
