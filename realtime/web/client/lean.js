// Reads the lean protocol: a change is a list of steps that edit the view or tell of an event.

/** The view after `[handle, ...steps]`, and the change's events. The old view is left as it was. */
export function readChange(before, message, { lists, phrases }) {
  let view = { ...before, seq: before.seq + 1 };
  const events = [];

  function run(step) {
    if (Array.isArray(step)) view = edited(view, step, 0);
    else events.push(step);
  }

  /** A part of a phrase, with its holes filled. */
  function fill(part, args) {
    if (part === null || typeof part !== "object") return part;
    if (Array.isArray(part)) return part.map((item) => fill(item, args));
    if ("$arg" in part) {
      const value = args[part.$arg];
      return part.$in && value !== null ? lists[part.$in][value] : value;
    }
    if ("$view" in part) return fill(part.$view, args).reduce((at, key) => at[key], view);
    if ("$each" in part) return fill(part.$each, args).map((item) => fill(part.$as, [item]));
    const filled = { ...part };
    for (const key in filled) filled[key] = fill(filled[key], args);
    return filled;
  }

  for (const step of message.slice(1)) {
    if (Array.isArray(step) && typeof step[0] === "number") {
      const args = step.slice(1);
      for (const part of phrases[step[0]]) run(fill(part, args));
    } else run(step);
  }
  return { view, events };
}

/** `old`, which lies `depth` keys down the step's path, after the step. */
function edited(old, step, depth) {
  const [verb, path, value] = step;
  if (depth === path.length) return verb === "add" ? [...old, value] : value;
  const key = path[depth];
  if (verb === "drop" && depth === path.length - 1) return without(old, key);
  const item = edited(old[key], step, depth + 1);
  return Array.isArray(old) ? old.with(key, item) : { ...old, [key]: item };
}

function without(old, key) {
  if (Array.isArray(old)) return old.toSpliced(key, 1);
  const { [key]: _, ...rest } = old;
  return rest;
}
