// What a plug-in's board is built from. These names are a promise: see docs/writing-a-game.md.

export { ChooseCards, Dock, Hand, Status, Waiting } from "./table/dock.js";
export { payloadOf, still } from "./table/pacer.js";
export { Plate, Ring, spotOf } from "./table/ring.js";
export { Card, cardName } from "./ui/card.js";
export { classes, html, useEffect, useState } from "./ui/html.js";
