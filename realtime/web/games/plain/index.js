// Any plug-in game, drawn from nothing but its view and its legal actions.

export { Board } from "./board.js";
export { narrate, outcome, replay } from "./story.js";
