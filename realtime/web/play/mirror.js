// This page's copy of the table: what the server has said, with the unanswered moves played on top.
//
// A card that is drawn, or a pile that is made, shows before the server has given it an id. So the
// page makes one up and keeps it, and ids are translated here on their way in and out. A move that
// names such a thing waits for its real id, and later moves wait behind it.

import { store } from "../state/store.js";
import { entries, list, withEntries } from "./json.js";
import { predict } from "./predictions.js";
import { keyOf, splitKey } from "./scene.js";

/** `send(message)` reaches the server. `state` is null until the first sync. */
export function makeMirror(send) {
  const state = store(null);
  const ownIds = new Map();
  const realIds = new Map();
  let confirmed = null;
  let me = null;
  let unanswered = [];
  let lastNumber = 0;

  function show() {
    const played = (before, pending) => predict(before, me, pending).state;
    state.set(unanswered.reduce(played, confirmed));
  }

  function withIds(move, translate) {
    const inKey = (key) => keyOf(splitKey(key).map, translate(splitKey(key).id));
    const { thing, onto, things, cards } = move;
    return {
      ...move,
      thing: thing && inKey(thing),
      onto: onto && inKey(onto),
      things: things?.map(inKey),
      cards: cards?.map(translate),
    };
  }

  function sendWhatIsReady() {
    const awaited = new Set();
    for (const pending of unanswered) {
      if (!pending.sent) {
        let ready = true;
        const value = withIds(pending.move, (id) => {
          ready &&= !awaited.has(id);
          return realIds.get(id) ?? id;
        });
        if (!ready) return;
        send({ type: "move", n: pending.n, value });
        pending.sent = true;
      }
      for (const id of pending.newIds) awaited.add(id);
    }
  }

  /**
   * Shows a move, and sends it. Gives the keys of the `things` that it should bring out, and a
   * promise of its `answer`. `card` is the card that it takes from a pile, if the page has seen it.
   */
  function act(move, card) {
    const pending = { n: ++lastNumber, move, card };
    const predicted = predict(state.get(), me, pending);
    const answer = new Promise((resolve) => (pending.resolve = resolve));
    pending.newIds = predicted.newIds;
    unanswered.push(pending);
    state.set(predicted.state);
    sendWhatIsReady();
    return { things: predicted.things, answer };
  }

  function settle(answer) {
    const pending = unanswered.find(({ n }) => n === answer.n);
    if (!pending) return;
    unanswered = unanswered.filter((other) => other !== pending);
    pending.newIds.slice(0, list(answer.things).length).forEach((own, index) => {
      const real = splitKey(answer.things[index]).id;
      ownIds.set(real, own);
      realIds.set(own, real);
    });
    pending.resolve(answer);
  }

  function merge(before, changes) {
    const ownId = (id) => ownIds.get(id) ?? id;
    const withOwnIds = (map, entity) =>
      map === "players" && entity?.hand
        ? { ...entity, hand: entity.hand.map((card) => ({ ...card, id: ownId(card.id) })) }
        : entity;
    const maps = entries(changes).map(([map, changed]) => {
      const pairs = entries(changed).map(([id, entity]) => [ownId(id), withOwnIds(map, entity)]);
      return [map, withEntries(before[map], pairs)];
    });
    return withEntries(before, maps);
  }

  /** Takes a `sync` or an `update`. */
  function receive({ type, you, value, answers }) {
    list(answers).forEach(settle);
    me = you ?? me;
    confirmed = merge(type === "sync" ? {} : confirmed, value);
    show();
    sendWhatIsReady();
  }

  /** A move is never sent twice, since it may have been made. The next sync tells. */
  function abandonMoves() {
    const abandoned = unanswered;
    unanswered = [];
    for (const { resolve } of abandoned) resolve({ lost: true });
    show();
    return abandoned.length;
  }

  return { state, act, receive, abandonMoves, isWaiting: () => unanswered.length > 0 };
}
