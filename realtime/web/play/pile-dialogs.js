// The dialogs about a pile: looking through it, and dealing it again.

import { savedStore } from "../state/store.js";
import { Dialog } from "../ui/dialog.js";
import { Field, Form, isWithin, useTask } from "../ui/form.js";
import { classes, html, useEffect, useState } from "../ui/html.js";
import { CardSide, cardTitle } from "./faces.js";
import { ownHand } from "./moves.js";
import { readFaces } from "./scene.js";
import { describe } from "./shapes.js";

const MOST_SEARCHED = 1000;
const MOST_DEALT = 100;

const lastDealt = savedStore("tableside.tabletop.dealt", 0);

export function SearchDialog({ table, thing, onClose }) {
  const [seen, setSeen] = useState(null);
  useEffect(() => {
    table.act({ do: "look", thing: thing.key }).answer.then(({ cards }) => {
      const { shuffledAt } = table.scene().find(thing.key) ?? {};
      if (cards) setSeen({ cards, shuffledAt });
      else onClose();
    });
  }, []);
  // Its own shuffle shows here before the server's time for it is known.
  const shuffled = seen?.shuffledAt >= 0 && seen.shuffledAt !== thing.shuffledAt;
  useEffect(() => void (shuffled && onClose()), [shuffled]);

  function take(card) {
    table.act({ do: "put", thing: thing.key, card: card.id, onto: ownHand(table) }, card);
    setSeen({ ...seen, cards: seen.cards.filter((other) => other !== card) });
  }
  const choice = (card) => {
    const faces = readFaces(card);
    return html`<button
      key=${card.id}
      class=${classes("thing", faces.sideways && "sideways")}
      aria-label=${cardTitle(faces)}
      onClick=${() => take(card)}
    >
      <${CardSide} ...${faces} faceUp />
    </button>`;
  };
  return html`<${Dialog} title=${describe(thing)} class="pinned" onClose=${onClose}>
    <p class="hint">Top card first. Choose one to take it. The others are told that you looked.</p>
    <div class="spread" aria-busy=${!seen}>${seen?.cards.slice(0, MOST_SEARCHED).map(choice)}</div>
  <//>`;
}

export function DealAgainDialog({ table, thing, onClose }) {
  const task = useTask(({ each }) => {
    if (!isWithin(each, 0, MOST_DEALT)) throw new Error(`Give a number from 0 to ${MOST_DEALT}.`);
    lastDealt.set(Number(each));
    table.act({ do: "gather", thing: thing.key, count: Number(each) });
    onClose();
  });
  return html`<${Dialog} title="Deal again" onClose=${onClose}>
    <${Form} task=${task} submit="Gather, shuffle and deal">
      <p>Every card that started in this pile comes back to it, even from people’s hands.</p>
      <${Field}
        label="Cards for each player"
        name="each"
        type="number"
        inputmode="numeric"
        min="0"
        max=${MOST_DEALT}
        autofocus
        defaultValue=${lastDealt.get()}
        onFocus=${({ target }) => target.select()}
      />
    <//>
  <//>`;
}
