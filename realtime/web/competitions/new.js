// The form that makes a competition. Only its first few fields need a look.

import { post } from "../net/api.js";
import { useRemote } from "../net/remote.js";
import { useRepeatable } from "../net/repeatable.js";
import { OwnName, takeName } from "../pages/own-name.js";
import { readSettings, SettingField, settingsOf } from "../pages/setting-fields.js";
import { go } from "../state/route.js";
import { Dialog } from "../ui/dialog.js";
import { Choice, Field, Form, useTask } from "../ui/form.js";
import { html, useState } from "../ui/html.js";
import { toast } from "../ui/toasts.js";
import { label } from "../ui/words.js";
import { keepToken } from "./link.js";
import { readNumber } from "./numbers.js";
import { FORMATS } from "./words.js";

const ABOUT = {
  freezeout: "Poker with rising blinds, until one player has all the chips.",
  "round-robin": "Everybody meets everybody, round by round.",
  league: "Members play when they like. Standings by month and overall.",
};
const WHO_ENTERS = [
  ["private", "By link"],
  ["friends-only", "Friends, or by link"],
  ["public", "Everybody"],
];
const PARTNERS = [
  ["fixed", "Fixed pairs"],
  ["changing", "Change each round"],
];

// `usual` is what the server does with an empty field.
const DURATION = {
  name: "durationMinutes",
  text: "Minutes, roughly",
  usual: "60",
  min: 0.1,
  max: 1440,
  fractions: true,
};
const mostPlayers = (max) => ({
  name: "maxEntrants",
  text: "Most players",
  usual: `${max}`,
  min: 2,
  max,
});
const RARE_NUMBERS = {
  freezeout: [
    { name: "buyIn", text: "Buy-in", usual: "Free", min: 0, max: 1_000_000 },
    { name: "startingChips", text: "Starting chips", usual: "10,000", min: 100, max: 1_000_000 },
    {
      name: "lateEntryMinutes",
      text: "Late entry (min)",
      usual: "First quarter",
      min: 0,
      max: 1440,
      fractions: true,
    },
    mostPlayers(1000),
  ],
  "round-robin": [
    { name: "rounds", text: "Rounds", usual: "Until all meet", min: 1, max: 50 },
    { name: "absenceSec", text: "Forfeit after (sec)", usual: "120", min: 10, max: 86_400 },
    mostPlayers(200),
  ],
  league: [mostPlayers(200)],
};

// A competition sets a chip game's stakes itself, and always uses the clock.
const OPEN_WITH_CHIPS = ["maxPlayers", "turnTimeSec", "scoreTarget"];

function openSettings(game, preset) {
  if (!game.chips) return settingsOf(game, preset ?? {});
  const seats = { maxPlayers: game.name === "poker" ? 9 : 2 };
  return settingsOf(game, seats).filter(({ name }) => OPEN_WITH_CHIPS.includes(name));
}

const NumberField = ({ name, text, usual, fractions }) =>
  html`<${Field}
    label=${text}
    name=${name}
    placeholder=${usual}
    inputmode=${fractions ? "decimal" : "numeric"}
    autocomplete="off"
  />`;

export function NewCompetition({ me, games, onClose }) {
  const [format, setFormat] = useState("freezeout");
  const [picked, setPicked] = useState("spades");
  const [preset, setPreset] = useState();
  const matchGames = useRemote("/queue/games").data?.games ?? [];
  const isFreezeout = format === "freezeout";
  const game = games.find(({ name }) => name === (isFreezeout ? "poker" : picked));
  const hasTeams = matchGames.find(({ gameType }) => gameType === game.name)?.teams;
  const settings = openSettings(game, preset?.game === game ? preset.chosen : undefined);
  const create = useRepeatable((request, key) =>
    post("/competitions", request, { "Idempotency-Key": key }),
  );

  const task = useTask(async (form) => {
    const numbers = [DURATION, ...RARE_NUMBERS[format]].map((field) => [
      field.name,
      readNumber(form[field.name], field),
    ]);
    await takeName(me, form.username);
    const { competitionId, token } = await create({
      format,
      gameType: game.name,
      name: form.name.trim() || undefined,
      visibility: form.visibility,
      partners: form.partners,
      startsAt: form.startsAt ? new Date(form.startsAt).toISOString() : undefined,
      settings: readSettings(settings, form),
      ...Object.fromEntries(numbers),
    });
    keepToken(competitionId, token);
    if (form.plays) {
      await post(`/competitions/${competitionId}/enter`, { token }).catch((error) =>
        toast(`You are not entered. ${error.message}`),
      );
    }
    go(`/competitions/${competitionId}`);
  });

  const settingField = (setting) =>
    html`<${SettingField}
      key=${[game.name, setting.name, setting.fromPreset && JSON.stringify(preset?.chosen)].join()}
      setting=${setting}
      issue=${task.error?.issues?.find(({ path }) => path.includes(setting.name))}
      onPreset=${(value) => setPreset({ game, chosen: { [setting.name]: value } })}
    />`;

  return html`<${Dialog} title="Create a competition" class="pinned" onClose=${onClose}>
    <${Form} task=${task} submit="Create">
      <${Choice}
        label="Format"
        options=${Object.entries(FORMATS)}
        value=${format}
        onChange=${setFormat}
      />
      <p class="hint">${ABOUT[format]}</p>
      <div class=${me.isGuest ? "fields" : "stack"}>
        <${Field}
          label="Title"
          name="name"
          placeholder="Optional"
          maxlength="50"
          autocomplete="off"
        />
        <${OwnName} me=${me} />
      </div>
      <div class="fields">
        ${
          isFreezeout
            ? html`<${NumberField} ...${DURATION} />`
            : html`<${Field}
                label="Game"
                options=${matchGames.map(({ gameType }) => [gameType, label(gameType)])}
                value=${picked}
                onChange=${(event) => setPicked(event.target.value)}
              />`
        }
        <${Field} label="Who can enter" name="visibility" options=${WHO_ENTERS} />
      </div>
      <${Field} type="checkbox" label="I play too" name="plays" defaultChecked />
      <details open=${task.error?.issues?.length > 0 || undefined}>
        <summary>More settings</summary>
        <div class="stack">
          ${
            format !== "league" &&
            html`<${Field}
              type="datetime-local"
              label="Starts at"
              name="startsAt"
              hint="Leave it empty to start it yourself."
            />`
          }
          <div class="fields">
            ${RARE_NUMBERS[format].map((field) => html`<${NumberField} key=${field.name} ...${field} />`)}
            ${format === "round-robin" && hasTeams && html`<${Field} key="partners" label="Partners" name="partners" options=${PARTNERS} />`}
            ${settings.map(settingField)}
          </div>
        </div>
      </details>
    <//>
  <//>`;
}
