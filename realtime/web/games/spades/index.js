export { Board } from "./board.js";
export { Summary } from "./scores.js";
export { narrate, outcome, replay, scenes } from "./story.js";
