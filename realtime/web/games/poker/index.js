export { Stack as Summary } from "../../table/chips.js";
export { Board } from "./board.js";
export { narrate, outcome, replay, scenes } from "./story.js";
