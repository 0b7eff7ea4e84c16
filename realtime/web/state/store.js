import { useLayoutEffect, useState } from "../ui/html.js";

/** A value that components and other modules can follow. */
export function store(value) {
  const listeners = new Set();
  const self = {
    get: () => value,
    set(next) {
      if (next === value) return;
      value = next;
      for (const listener of [...listeners]) listener(value);
    },
    watch(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    /** A hook: the value now, and a new render when it changes. */
    use() {
      const [, render] = useState();
      useLayoutEffect(() => self.watch(() => render({})), []);
      return value;
    },
  };
  return self;
}

/**
 * A store that outlives the page, where the browser allows that. Tabs share it, unless `area` is
 * "sessionStorage". The area goes by name, since even reading a blocked one throws.
 */
export function savedStore(key, fallback, area = "localStorage") {
  const read = () => {
    try {
      return JSON.parse(window[area].getItem(key)) ?? fallback;
    } catch {
      return fallback;
    }
  };
  const saved = store(read());
  addEventListener("storage", (event) => event.key === key && saved.set(read()));
  return {
    ...saved,
    set(value) {
      try {
        window[area].setItem(key, JSON.stringify(value));
      } catch {
        // Storage is blocked or full: the value lasts as long as this page.
      }
      saved.set(value);
    },
  };
}
