// Any peer can write any JSON, so every value passes through one of these before it is used.

const LONGEST_TEXT = 80;

export const isObject = (value) =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

export const entries = (value) => (isObject(value) ? Object.entries(value) : []);
export const list = (value) => (Array.isArray(value) ? value : []);
export const finite = (value, fallback) => (Number.isFinite(value) ? value : fallback);
export const positive = (value, fallback) => (finite(value, 0) > 0 ? value : fallback);
export const string = (value) => (typeof value === "string" ? value : "");
export const text = (value) => string(value).trim().slice(0, LONGEST_TEXT);

/**
 * A copy with these `[key, value]` pairs, where null deletes. It has no prototype, so "__proto__"
 * and "constructor" are keys like any other.
 */
export function withEntries(object, pairs) {
  const result = Object.assign(Object.create(null), object);
  for (const [key, value] of pairs) {
    if (value === null) delete result[key];
    else result[key] = value;
  }
  return result;
}
