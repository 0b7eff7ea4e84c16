// What any socket needs that comes back by itself.

// A standby takes over within these first tries, so nobody should then be in a long wait.
const QUICK_TRIES = 30;
const QUICK_RETRY_MS = 1_000;
const LONGEST_RETRY_MS = 4_000;

/** Closes a socket, if there is one, and hears no more from it. */
export function hangUp(socket) {
  if (!socket) return;
  socket.onopen = socket.onmessage = socket.onclose = null;
  socket.close();
}

/** Spread out, so that a restarted server does not meet everybody in the same instant. */
export function retryDelay(failures) {
  const longest = failures < QUICK_TRIES ? QUICK_RETRY_MS : LONGEST_RETRY_MS;
  if (!failures) return 250 * Math.random();
  return Math.min(longest, 250 * 2 ** failures) * (0.5 + Math.random() / 2);
}

/** A timer that holds one task: each replaces the last. */
export function oneTimer() {
  let id;
  const cancel = () => clearTimeout(id);
  function after(delay, task) {
    cancel();
    id = setTimeout(task, delay);
  }
  return { after, cancel };
}
