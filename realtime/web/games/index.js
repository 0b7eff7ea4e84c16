// How each game is drawn. A game gives:
//
//   Board({table})                  the felt
//   Summary({table})                the top of the side panel
//   scenes(view, events, before)    one change as one scene or several (see table/pacer.js)
//   narrate(event, name, seats, forChips)
//                                   a sentence for an event, or nothing
//   replay(hand, view)              a function that takes each event of a finished hand in turn,
//                                   and gives the picture after it (see table/replay.js)
//   outcome(hand, name, forChips)   a finished hand in a few words
//
// It may also give:
//
//   Rules({table})                  the rules in force, in the side panel
//   terms(table)                    the chief of those rules, a few words each, for the heading
//   lineUp(table)                   a sentence on who plays with whom, before the start

import { useEffect, useState } from "../ui/html.js";
import * as arena from "./arena/index.js";
import * as plain from "./plain/index.js";
import { loadPlugIn } from "./plug-in.js";
import * as poker from "./poker/index.js";
import * as spades from "./spades/index.js";

const GAMES = new Map(Object.entries({ arena, poker, spades }));

export const gameOf = (name) => GAMES.get(name) ?? plain;

/** A hook: the game of that name, once a plug-in's own board has been fetched. */
export function useGame(name) {
  const [, render] = useState();
  useEffect(() => {
    if (name && !GAMES.has(name)) loadPlugIn(name).then((game) => render(GAMES.set(name, game)));
  }, [name]);
  return GAMES.get(name);
}
