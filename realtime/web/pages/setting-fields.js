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

export function settingsOf({ settingsSchema: root, sampleSettings }) {
  const resolve = (schema) => root.$defs?.[schema.$ref?.split("/").pop()] ?? schema;
  const { properties = {}, required = [] } = resolve(root);
  return Object.entries(properties)
    .filter(([name]) => name !== "deckSeed")
    .map(([name, schema]) => {
      const kinds = (schema.anyOf ?? [schema]).filter(({ type }) => type !== "null");
      const { type, enum: values } = kinds.length === 1 ? resolve(kinds[0]) : {};
      const start = sampleSettings[name] ?? schema.default ?? undefined;
      const optional = start === undefined && !required.includes(name);
      const rare = RARELY_CHANGED.test(name);
      return { name, type, values, start, optional, rare, hint: schema.description };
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

export function SettingField({ setting, issue }) {
  const { name, type, values, start, optional, hint } = setting;
  const shared = {
    label: labelOf(name),
    name: fieldName(setting),
    hint,
    error: issue && plainly(issue, setting),
  };
  if (type === "boolean")
    return html`<${Field} type="checkbox" defaultChecked=${start} ...${shared} />`;
  if (values) {
    const ordered = [start, ...values.filter((value) => value !== start)];
    const options = ordered.map((value) => [JSON.stringify(value) ?? "", label(value ?? "none")]);
    return html`<${Field} options=${options} ...${shared} />`;
  }
  return html`<${Field}
    inputmode=${{ integer: "numeric", number: "decimal" }[type]}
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
    if (!text) return undefined;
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
