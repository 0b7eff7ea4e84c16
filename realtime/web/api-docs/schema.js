// JSON Schemas, drawn as lists of fields that open out.

import { createContext, html, useContext, useState } from "../ui/html.js";

export const Components = createContext({});

const BOUNDS = {
  minimum: "at least",
  exclusiveMinimum: "above",
  maximum: "at most",
  minLength: "length at least",
  maxLength: "length at most",
  minItems: "count at least",
  maxItems: "count at most",
};

export const nameOf = ({ $ref }) => $ref.split("/").at(-1);

/** Paragraphs, with `backticks` as code. */
export function Prose({ text = "" }) {
  return text
    .split("\n\n")
    .filter(Boolean)
    .map((paragraph) => html`<p>${withCode(paragraph)}</p>`);
}

export const withCode = (text) =>
  text.split("`").map((part, index) => (index % 2 ? html`<code>${part}</code>` : part));

/** Renders its children only while open, since schemas are large and may hold themselves. */
export function Fold({ summary, children, startOpen = false, ...attributes }) {
  const [open, setOpen] = useState(startOpen);
  const toggle = (event) => setOpen(event.currentTarget.open);
  return html`<details open=${open} onToggle=${toggle} ...${attributes}>
    <summary>${summary}</summary>
    ${open && html`<div class="inside stack">${children}</div>`}
  </details>`;
}

/** A schema's fields or, if it is not an object, its type and the objects that it names. */
export function Schema({ schema }) {
  const components = useContext(Components);
  const { description, properties, required = [], ...rest } = schema.$ref
    ? components[nameOf(schema)]
    : schema;
  if (!properties) {
    return html`<${Prose} text=${description} />
      <code class="type">${spell(rest)}</code>
      <${Named} names=${namesIn(rest)} />`;
  }
  const fields = Object.entries(properties).map(([name, schema]) => ({
    name,
    schema,
    required: required.includes(name),
  }));
  return html`<${Prose} text=${description} /><${Fields} fields=${fields} />`;
}

export function Fields({ fields }) {
  if (!fields.length) return html`<code class="type">{}</code>`;
  return html`<ul class="fields">
    ${fields.map(({ name, schema, required, in: place }) => {
      const notes = [place && `in the ${place}`, !required && "optional", ...limits(schema)];
      const line = html`<code class="name">${name}</code>${" "}
        <code class="type">${spell(schema)}</code>${" "}
        <span class="hint">${[...notes, schema.description].filter(Boolean).join(" · ")}</span>`;
      const names = namesIn(schema);
      return html`<li>
        ${names.length ? html`<${Fold} summary=${line}><${Named} names=${names} /><//>` : line}
      </li>`;
    })}
  </ul>`;
}

function Named({ names }) {
  const drawn = (name) => html`<${Schema} schema=${{ $ref: name }} />`;
  if (names.length === 1) return drawn(names[0]);
  return names.map(
    (name) => html`<${Fold} summary=${html`<code>${name}</code>`}>${drawn(name)}<//>`,
  );
}

function partsOf(schema) {
  const { anyOf = [], prefixItems = [], items, additionalProperties } = schema;
  return [...anyOf, ...prefixItems, items, additionalProperties].filter(Boolean);
}

function namesIn(schema) {
  return schema.$ref ? [nameOf(schema)] : [...new Set(partsOf(schema).flatMap(namesIn))];
}

/** A type, much as TypeScript writes it. */
function spell(schema = {}) {
  if (schema.$ref) return nameOf(schema);
  if (schema.enum) return schema.enum.map((value) => JSON.stringify(value)).join(" | ");
  if (schema.anyOf) return [...new Set(schema.anyOf.map(spell))].join(" | ");
  if (schema.prefixItems) return `[${schema.prefixItems.map(spell).join(", ")}]`;
  if (schema.type === "array") {
    const item = spell(schema.items);
    return item.includes(" | ") ? `(${item})[]` : `${item}[]`;
  }
  if (schema.additionalProperties) {
    const key = spell({ type: "string", ...schema.propertyNames });
    return `{[${key}]: ${spell(schema.additionalProperties)}}`;
  }
  return schema.format ?? schema.type ?? "any";
}

function limits(schema) {
  const bounds = Object.entries(BOUNDS).filter(([key]) => key in schema);
  const usual = schema.default ?? schema["x-default"];
  return [
    ...bounds.map(([key, words]) => `${words} ${schema[key]}`),
    schema.pattern && `matches ${schema.pattern}`,
    usual != null && `default ${JSON.stringify(usual)}`,
  ];
}
