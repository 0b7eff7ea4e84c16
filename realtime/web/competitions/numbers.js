/** The number that was typed, or undefined for none. Throws if it is not one within the range. */
export function readNumber(typed = "", { text, min, max, fractions }) {
  // A comma before three digits parts thousands, and any other is a decimal point.
  const plain = typed
    .trim()
    .replace(/[,\s](?=\d{3}(\D|$))/g, "")
    .replace(",", ".");
  if (!plain) return undefined;
  const value = Number(plain);
  if (value >= min && value <= max && (fractions || Number.isInteger(value))) return value;
  const range = [min, max].map((limit) => limit.toLocaleString("en")).join(" to ");
  throw new Error(`${text}: enter a ${fractions ? "" : "whole "}number from ${range}.`);
}
