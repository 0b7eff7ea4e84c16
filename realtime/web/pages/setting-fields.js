// A game's settings as form fields, made from their JSON Schema. The server judges the values.

import { Field } from "../ui/form.js";
import { html } from "../ui/html.js";
import { label } from "../ui/words.js";

const LABELS = {
  minBuyIn: "Smallest buy-in",
  maxBuyIn: "Largest buy-in",
  maxPlayers: "Seats",
  turnTimeSec: "Seconds a turn",
  turnTimerEnabled: "Use the clock",
  scoreTarget: "Points to win",
  rakePercent: "Rake, in percent",
  rakeCap: "Largest rake",
  rakeMinPot: "Smallest raked pot",
  rakeRequiresFlop: "No flop, no rake",
  hostedOnly: "Bots only",
  showHands: "Spectators see all cards",
};
const RARELY_CHANGED = /^(ante|rake.*|hostedOnly|showHands)$/;
// Spades' house rules. In another game, the same name may mean something else.
const RULE_LABELS = {
  targetScore: "Points to win",
  losingScore: "Points to lose",
  maxHands: "Most hands",
  nilPoints: "Points for nil",
  blindNil: "Blind nil, for double",
  failedNilCounts: "A failed nil’s tricks help the partner",
  bagLimit: "Bags that cost 100",
  minimumBid: "Least team bid",
  tenFor200: "A bid of ten scores 200",
  firstTrickSpades: "The first trick may be trumped",
};
const VALUE_LABELS = {
  bidding: { individual: "Bids add up", team: "One team bid" },
  jokers: { two: "Two jokers", deuce: "Jokers and 2♠" },
};
const CHIEF_RULES = ["targetScore", "jokers"];
// Friends pay no rake.
const OWN_DEFAULTS = { rakePercent: 0 };

/** The fields start with the values in `chosen`, and else with those of the preset that it names. */
export function settingsOf({ settingsSchema: root, sampleSettings }, chosen) {
  const resolve = (schema) => root.$defs?.[schema.$ref?.split("/").pop()] ?? schema;
  const { properties = {}, required = [] } = resolve(root);
  const [presetKey, presets] = Object.entries(properties).find(([, one]) => one["x-presets"]) ?? [];
  const preset = presets?.["x-presets"][chosen[presetKey] ?? presets.default] ?? {};
  const starts = { ...sampleSettings, ...OWN_DEFAULTS, ...preset, ...chosen };
  return Object.entries(properties)
    .filter(([name]) => name !== "deckSeed")
    .map(([name, schema]) => {
      const kinds = (schema.anyOf ?? [schema]).filter(({ type }) => type !== "null");
      const { type, enum: values, minimum } = kinds.length === 1 ? resolve(kinds[0]) : {};
      const start = (name in starts ? starts[name] : schema.default) ?? undefined;
      // Left out, a rule would be the preset's, so an empty box has to say "no limit".
      const blank = name in preset && kinds.length < schema.anyOf?.length ? null : undefined;
      const optional = blank === null || (start === undefined && !required.includes(name));
      const namesPreset = name === presetKey;
      const fromPreset = name in preset;
      const rare = fromPreset ? !CHIEF_RULES.includes(name) : RARELY_CHANGED.test(name);
      const hint = namesPreset || fromPreset ? undefined : schema.description;
      return {
        name,
        type,
        values,
        minimum,
        start,
        blank,
        optional,
        rare,
        namesPreset,
        fromPreset,
        hint,
      };
    });
}

const labelOf = (name) => LABELS[name] ?? label(name);

const WANTED = { integer: "a whole number, in digits", number: "a number, in digits" };

/** The server words its objections for programs. This words them for the form. */
function plainly({ code, message, path }, { type }) {
  if (code === "invalid_type" && path.length === 1)
    return `Enter ${WANTED[type] ?? "a valid value"}.`;
  return message.replace(/\b[a-z]+[A-Z]\w*/g, (name, at) =>
    at ? labelOf(name).toLowerCase() : labelOf(name),
  );
}

const fieldName = ({ name }) => `settings.${name}`;

export function SettingField({ setting, issue, onPreset }) {
  const { name, type, values, minimum, start, optional, hint } = setting;
  const shared = {
    label: (setting.fromPreset && RULE_LABELS[name]) || labelOf(name),
    name: fieldName(setting),
    hint,
    error: issue && plainly(issue, setting),
  };
  if (type === "boolean")
    return html`<${Field} type="checkbox" defaultChecked=${start} ...${shared} />`;
  if (values) {
    const ordered = [start, ...values.filter((value) => value !== start)];
    const textOf = (value) => VALUE_LABELS[name]?.[value] ?? label(value ?? "none");
    const options = ordered.map((value) => [JSON.stringify(value) ?? "", textOf(value)]);
    const onChange = ({ target }) => onPreset(JSON.parse(target.value));
    const steering = setting.namesPreset && { value: JSON.stringify(start), onChange };
    return html`<${Field} options=${options} ...${steering} ...${shared} />`;
  }
  // A phone's number pad may have no minus sign.
  const keypad = minimum < 0 ? undefined : { integer: "numeric", number: "decimal" }[type];
  return html`<${Field}
    inputmode=${keypad}
    autocomplete="off"
    placeholder=${optional ? "None" : undefined}
    defaultValue=${type === "string" ? start : JSON.stringify(start)}
    ...${shared}
  />`;
}

/** What cannot be read goes as it was typed, so that the server names the fault. */
export function readSettings(settings, form) {
  const read = (setting) => {
    const text = form[fieldName(setting)]?.trim();
    if (setting.type === "boolean") return Boolean(text);
    if (!text) return setting.blank;
    if (setting.type === "string" && !setting.values) return text;
    if (Number.isFinite(+text)) return +text;
    try {
      return JSON.parse(text);
    } catch {
      return text;
    }
  };
  return Object.fromEntries(settings.map((setting) => [setting.name, read(setting)]));
}
