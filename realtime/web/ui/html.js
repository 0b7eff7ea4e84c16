// Preact and htm under one name. Values in a template become text or attributes, never markup.

import htm from "../vendor/htm.js";
import { h } from "../vendor/preact.js";

export { createContext, render } from "../vendor/preact.js";
export * from "../vendor/hooks.js";

export const html = htm.bind(h);

/** Joins the class names that are not falsy. */
export const classes = (...names) => names.filter(Boolean).join(" ");
