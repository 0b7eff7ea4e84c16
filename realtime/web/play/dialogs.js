import { Dialog } from "../ui/dialog.js";
import { classes, html, useEffect } from "../ui/html.js";
import { actionsFor } from "./actions.js";
import { CardSide } from "./faces.js";
import { LogDialog } from "./log.js";
import { DealAgainDialog, SearchDialog } from "./pile-dialogs.js";
import { AwayDialog, InviteDialog, YouDialog } from "./seat-dialogs.js";
import { describe } from "./shapes.js";

const HELP = [
  ["Move a thing", "Drag it. Or Tab to it, use the arrows, and put it down with P."],
  ["Draw, flip or roll", "Double-tap it, or press Enter. 1 to 9 draw that many."],
  ["Take the top card", "Drag it off the pile."],
  ["Move a whole pile", "Drag its number, or drag with Shift."],
  ["Stack cards", "Drop one squarely on another, or on a pile."],
  ["Play face down", "Hold Shift as you drop it."],
  ["Put down freely", "Hold Alt, and nothing snaps or stacks."],
  ["Look around", "Drag the felt. Scroll or pinch to zoom. 0 shows everything."],
  ["Start a new round", "Select the pile that the cards came from, then Deal again."],
  ["Change device", "Select your name at the top."],
  ["Free a seat", "Select the name of the player who is away."],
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
      <${CardSide} ...${thing} faceUp=${thing.faceUp !== false} />
    </div>
  <//>`;
}

/** Every action, for a screen that has no room for them in a row. */
function More({ table, thing, onClose }) {
  const choice = ({ text, run, enabled }) =>
    html`<button
      disabled=${!enabled}
      onClick=${() => {
        onClose();
        run();
      }}
    >
      ${text}
    </button>`;
  return html`<${Dialog} title=${describe(thing)} onClose=${onClose}>
    <div class="all-actions">${actionsFor(table, thing).map(choice)}</div>
  <//>`;
}

const DIALOGS = {
  away: AwayDialog,
  dealAgain: DealAgainDialog,
  help: Help,
  invite: InviteDialog,
  log: LogDialog,
  look: Look,
  more: More,
  search: SearchDialog,
  you: YouDialog,
};

export function Dialogs({ table }) {
  const dialog = table.dialog.use();
  const { kind, key, player } = dialog ?? {};
  const thing = key && table.scene().find(key);
  // A dialog hears that it has closed only after the next one has opened.
  const onClose = () => table.dialog.get() === dialog && table.dialog.set(null);
  // Somebody may take a thing away while it is being looked at.
  const gone = key && !thing;
  useEffect(() => void (gone && onClose()), [gone]);
  return (
    kind &&
    !gone &&
    html`<${DIALOGS[kind]} table=${table} thing=${thing} player=${player} onClose=${onClose} />`
  );
}
