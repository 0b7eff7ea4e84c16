// Tableside's client, for browsers and Node. tableside.d.ts describes it.

export { Client } from "./client.js";
export { TablesideError } from "./error.js";
