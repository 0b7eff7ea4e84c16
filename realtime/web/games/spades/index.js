export { Board } from "./board.js";
export { Summary } from "./scores.js";
export { narrate, outcome, replay, scenes } from "./story.js";
export { Rules, terms } from "./rules.js";
export { lineUp } from "./teams.js";
