import { html, useId, useLayoutEffect, useRef } from "./html.js";

/** A modal dialog, open for as long as it is rendered. Escape or a click outside closes it. */
export function Dialog({ title, onClose, children, class: extra }) {
  const element = useRef();
  const heading = useId();
  useLayoutEffect(() => {
    const dialog = element.current;
    dialog.showModal();
    // Closing gives the focus back to where it was.
    return () => dialog.close();
  }, []);
  const closeIfOutside = ({ target, clientX: x, clientY: y }) => {
    const box = element.current.getBoundingClientRect();
    const outside = x < box.left || x > box.right || y < box.top || y > box.bottom;
    if (target === element.current && outside) onClose();
  };
  return html`<dialog
    ref=${element}
    class=${extra}
    aria-labelledby=${heading}
    onClose=${onClose}
    onPointerDown=${closeIfOutside}
  >
    <div class="stack">
      <div class="row">
        <h2 id=${heading} class="grow">${title}</h2>
        <button type="button" class="quiet small" onClick=${onClose}>Close</button>
      </div>
      ${children}
    </div>
  </dialog>`;
}
