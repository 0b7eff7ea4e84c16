import { Dialog } from "../ui/dialog.js";
import { classes, html, useEffect } from "../ui/html.js";
import { InviteDialog, NameDialog } from "./company.js";
import { CardSide, readRef } from "./faces.js";
import { draw } from "./moves.js";
import { readFaces } from "./scene.js";
import { describe } from "./shapes.js";

const MOST_SEARCHED = 1000;
const HELP = [
  ["Move a thing", "Drag it. Or Tab to it, use the arrows, and put it down with P."],
  ["Draw, flip or roll", "Double-tap it, or press Enter. 1 to 9 draw that many."],
  ["Take the top card", "Drag it off the pile."],
  ["Move a whole pile", "Drag its number, or drag with Shift."],
  ["Stack cards", "Drop one squarely on another, or on a pile."],
  ["Play face down", "Hold Shift as you drop it."],
  ["Put down freely", "Hold Alt, and nothing snaps or stacks."],
  ["Look around", "Drag the felt. Scroll or pinch to zoom. 0 shows everything."],
];

function Help({ onClose }) {
  return html`<${Dialog} title="How to play here" onClose=${onClose}>
    <dl class="help">
      ${HELP.map(
        ([what, how]) =>
          html`<dt>${what}</dt>
            <dd>${how}</dd>`,
      )}
    </dl>
  <//>`;
}

function Look({ thing, onClose }) {
  return html`<${Dialog} title=${describe(thing)} onClose=${onClose}>
    <div
      class=${classes("enlarged", thing.sideways && "sideways", thing.kind !== "card" && "square")}
    >
      <${CardSide} face=${thing.face} back=${thing.back} faceUp=${thing.faceUp !== false} />
    </div>
  <//>`;
}

function Search({ table, thing, onClose }) {
  const choice = (card) => {
    const { face } = readFaces(card);
    return html`<button
      class="thing"
      aria-label=${readRef(face).name}
      onClick=${() => draw(table, thing, [card])}
    >
      <${CardSide} face=${face} faceUp />
    </button>`;
  };
  return html`<${Dialog} title=${describe(thing)} class="pinned" onClose=${onClose}>
    <p class="hint">Top card first. Choose one to take it into your hand.</p>
    <div class="spread">${thing.cards.slice(0, MOST_SEARCHED).map(choice)}</div>
  <//>`;
}

const DIALOGS = { help: Help, invite: InviteDialog, name: NameDialog, look: Look, search: Search };

export function Dialogs({ table }) {
  const { kind, key } = table.dialog.use() ?? {};
  const thing = key && table.scene().find(key);
  const onClose = () => table.dialog.set(null);
  // Somebody may take a thing away while it is being looked at.
  const gone = key && !thing;
  useEffect(() => void (gone && onClose()), [gone]);
  return (
    kind && !gone && html`<${DIALOGS[kind]} table=${table} thing=${thing} onClose=${onClose} />`
  );
}
