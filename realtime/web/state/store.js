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

/** A store that outlives the page and is shared between tabs, where the browser allows that. */
export function savedStore(key, fallback) {
  const read = () => {
    try {
      return JSON.parse(localStorage.getItem(key)) ?? fallback;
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
        localStorage.setItem(key, JSON.stringify(value));
      } catch {
        // Storage is blocked or full: the value lasts as long as this page.
      }
      saved.set(value);
    },
  };
}
