// A move can take the focused button out of the page. The focus then follows the selection.

import { useEffect, useLayoutEffect, useRef } from "../ui/html.js";

/** A hook, for a component that is drawn again after every move. */
export function useKeptFocus() {
  const byKeyboard = useRef(false);
  useEffect(() => {
    const note = ({ type }) => (byKeyboard.current = type === "keydown");
    const types = ["keydown", "pointerdown"];
    types.forEach((type) => addEventListener(type, note, true));
    return () => types.forEach((type) => removeEventListener(type, note, true));
  }, []);
  const focused = document.activeElement;
  useLayoutEffect(() => {
    if (!byKeyboard.current || focused === document.body) return;
    if (document.activeElement !== document.body) return;
    const next = document.querySelector(".thing.selected") ?? document.querySelector(".actions");
    next.focus({ preventScroll: true });
  });
}
