// The document as sections of entries: one for each route, and one for each socket message.

import { html } from "../ui/html.js";
import { Fields, nameOf, Prose, Schema } from "./schema.js";

export function sectionsOf(api) {
  const operations = Object.entries(api.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ ...operation, path, method })),
  );
  const routes = api.tags.map(({ name }) => ({
    title: name,
    entries: operations
      .filter(({ tags }) => tags.includes(name))
      .map((operation) => ({
        id: operation.operationId,
        verb: operation.method.toUpperCase(),
        name: operation.path,
        summary: operation.summary,
        body: html`<${Operation} ...${operation} schemes=${api.components.securitySchemes} />`,
      })),
  }));
  const sockets = Object.entries(api["x-sockets"]).map(([path, socket]) => ({
    title: `Socket ${path}`,
    description: socket.description,
    entries: [
      ...messagesIn(socket.client, "SEND", api.components.schemas),
      ...messagesIn(socket.server, "HEAR", api.components.schemas),
    ],
  }));
  return [...routes, ...sockets];
}

function messagesIn(reference, verb, components) {
  const id = reference.$ref && nameOf(reference);
  const { anyOf, properties = {} } = components[id] ?? reference;
  if (anyOf) return anyOf.flatMap((option) => messagesIn(option, verb, components));
  const { type, payload } = properties;
  const direct = payload?.$ref && verb === "HEAR";
  const family = id.includes(".") && !id.startsWith("Server.") && `${id.split(".")[0]} event.`;
  const entry = {
    id,
    verb,
    // A lean message is an array, with no `type`.
    name: type ? (type.enum?.join(", ") ?? "any other") : "[handle, …]",
    summary: family || "",
    body: html`<h3>${direct ? "Payload" : "Message"}</h3>
      <${Schema} schema=${direct ? payload : reference} />`,
  };
  return [entry];
}

function Operation({ description, security, schemes, parameters, requestBody, responses }) {
  const answers = Object.entries(responses);
  const refusals = answers.filter(([status]) => status >= 400);
  return html`<${Prose} text=${description} />
    <h3>Credentials</h3>
    <p>${security.map((needed) => credentials(needed, schemes)).join(", or ") || "none"}</p>
    ${parameters && html`<h3>Parameters</h3><${Fields} fields=${parameters} />`}
    ${requestBody && html`<h3>Body</h3><${Content} ...${requestBody} />`}
    ${answers
      .filter(([status]) => status < 400)
      .map(([status, answer]) => html`<h3>Answer ${status}</h3><${Content} ...${answer} />`)}
    <h3>Errors ${refusals.map(([status]) => status).join(", ")}</h3>
    <${Content} ...${refusals[0][1]} />`;
}

function credentials(needed, schemes) {
  const names = Object.keys(needed).map((name) => schemes[name].name ?? `Bearer (${name})`);
  return names.join(" with ") || "none";
}

function Content({ content }) {
  return Object.entries(content).map(([type, { schema }]) =>
    type === "application/json"
      ? html`<${Schema} schema=${schema} />`
      : html`<code class="type">${type}</code>`,
  );
}
