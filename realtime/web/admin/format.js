// Numbers as people read them.

const formatter = (options) => new Intl.NumberFormat("en", options).format;
const short = formatter({ maximumSignificantDigits: 3 });
const tenths = formatter({ maximumFractionDigits: 1 });

export const whole = formatter({ maximumFractionDigits: 0 });
export const figure = (value) => (value < 100 ? tenths(value) : whole(value));

export function bytes(count) {
  const power = Math.min(4, Math.floor(Math.log10(Math.max(count, 1)) / 3));
  return `${short(count / 1000 ** power)} ${["B", "kB", "MB", "GB", "TB"][power]}`;
}

export function duration(seconds) {
  const units = Object.entries({ d: 86_400, h: 3600, min: 60 });
  const [unit, length] = units.find(([, length]) => seconds >= length) ?? ["s", 1];
  return `${Math.max(0, Math.floor(seconds / length))} ${unit}`;
}

export const moment = (instant) =>
  new Date(instant).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
