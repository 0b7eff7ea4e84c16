export { Board, Summary } from "./board.js";
export { narrate, outcome, replay, scenes } from "./story.js";
