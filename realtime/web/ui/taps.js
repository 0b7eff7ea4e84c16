// The first tap of a double tap often changes what lies under the finger, so the second is dropped.

const DOUBLE_TAP_MS = 500;
const FINGER_PX = 24;
const MOUSE_PX = 5;
// Where pressing twice is meant. `data-repeats` marks buttons such as a replay's Next.
const REPEATS = "input, select, label, [data-repeats]";
const NO_TAP = { timeStamp: -Infinity };

export function ignoreSecondTaps() {
  let first = NO_TAP;
  let ignoring = false;
  const drop = (event) => {
    event.preventDefault();
    event.stopPropagation();
  };
  const on = (type, handler) => addEventListener(type, handler, { capture: true });

  on("pointerdown", (event) => {
    const { timeStamp, clientX: x, clientY: y, target, pointerType } = event;
    ignoring =
      timeStamp - first.timeStamp < DOUBLE_TAP_MS &&
      Math.hypot(x - first.x, y - first.y) < (pointerType === "mouse" ? MOUSE_PX : FINGER_PX) &&
      !(target.closest(REPEATS) && first.target.closest(REPEATS));
    if (ignoring) event.stopPropagation();
    else first = { timeStamp, x, y, target };
  });
  on("click", (event) => {
    if (ignoring) drop(event);
    ignoring = false;
  });
  // Somebody who has typed in between means the second press.
  on("input", () => (first = NO_TAP));
  // A key that is held down presses its button again and again.
  on("keydown", (event) => {
    ignoring = false;
    if (event.repeat && event.key === "Enter" && !event.target.closest("[data-repeats]"))
      drop(event);
  });
}
