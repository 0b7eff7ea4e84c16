// Any plug-in game, drawn from nothing but its view and its legal actions.

export { Stack as Summary } from "../../table/chips.js";
export { Board } from "./board.js";
export { narrate, outcome, replay, scenes } from "./story.js";
