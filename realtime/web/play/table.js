// One player's place at one table: what the page's parts share.

import { session } from "../net/api.js";
import { savedStore, store } from "../state/store.js";
import { hearNotice, operatorsNotice } from "../ui/notice-bar.js";
import { toast } from "../ui/toasts.js";
import { makeCamera } from "./camera.js";
import { string, text } from "./json.js";
import { announce } from "./log.js";
import { makeMirror } from "./mirror.js";
import { forgetTabletop, rememberTabletop } from "./my-tabletops.js";
import { connectRelay } from "./relay.js";
import { sceneReader } from "./scene.js";
import { freeSeats, mayPlay, seatOf } from "./seats.js";

/** The secret by which the server knows this player. Every tab of a browser has the same one. */
function playerKey() {
  const saved = savedStore("tableside.tabletop.player", "");
  if (!/^[\w-]{6,64}$/.test(saved.get())) {
    const words = crypto.getRandomValues(new Uint32Array(4));
    saved.set(Array.from(words, (word) => word.toString(16).padStart(8, "0")).join(""));
  }
  return saved.get();
}

/** `link` is the token that brings a player here from another device. */
export function openTable(lobby, linkSeat, link) {
  const name = savedStore("tableside.tabletop.name", null);
  const wantedSeat = store(linkSeat);
  const mirror = makeMirror((message) => relay.send(message));
  const { state, isWaiting } = mirror;
  const relay = connectRelay(
    { lobby, player: playerKey(), link },
    { onMessage, onOpen, onDrop, isWaiting },
  );
  const readScene = sceneReader();
  let expiresAt = null;
  let serverAhead = 0;

  function onMessage(message) {
    const { type, value } = message;
    if (type === "error") toast(string(value));
    if (type === "notice") hearNotice(value);
    if (type !== "sync" && type !== "update") return;
    serverAhead = message.now - Date.now();
    if (type === "sync") ({ you: table.me, expiresAt } = message);
    mirror.receive(message);
    if (type === "update") announce(table, value.log);
    if (type === "sync" || value.players?.[table.me]) listInMyTables();
  }

  function listInMyTables() {
    const seat = seatOf(state.get(), table.me);
    if (seat === null && !table.scene().hand.length) forgetTabletop(lobby);
    else rememberTabletop(lobby, seat, expiresAt && expiresAt - serverAhead);
  }

  function onOpen() {
    if (location.hash) history.replaceState(null, "", location.pathname + location.search);
    const known = text(name.get() ?? session.get()?.username);
    if (known && !state.get().players[table.me]?.metadata?.name) act({ do: "name", name: known });
    sit(wantedSeat.get());
  }

  function onDrop(status) {
    const abandoned = mirror.abandonMoves();
    // The next socket is told of any notice that is still up.
    operatorsNotice.set(null);
    if (status === "shut out") return;
    if (status !== "lost") forgetTabletop(lobby);
    else if (abandoned) toast("The connection dropped. Check whether your last moves were made.");
  }

  /** As the mirror's, and it tells the player of a refusal. Nothing is done while offline. */
  function act(move, card) {
    if (relay.status.get() !== "open")
      return { things: [], answer: Promise.resolve({ lost: true }) };
    const acted = mirror.act(move, card);
    acted.answer.then(({ refused }) => refused && toast(refused));
    return acted;
  }

  function sit(seat) {
    wantedSeat.set(seat);
    if (seatOf(state.get(), table.me) === null && freeSeats(state.get()).includes(seat)) {
      act({ do: "sit", seat });
    }
  }

  function rename(typed) {
    name.set(text(typed));
    act({ do: "name", name: text(typed) });
  }

  const table = {
    lobby,
    /** This player's public id, from the first sync. */
    me: null,
    state,
    status: relay.status,
    refusal: relay.refusal,
    slow: relay.slow,
    act,
    wantedSeat,
    sit,
    rename,
    /** By the server's clock. */
    now: () => Date.now() + serverAhead,
    /** An onlooker may still part with the cards that they hold. */
    mayMove: (thing) => thing.map === "hand" || mayPlay(state.get(), table.me),
    scene: () => readScene(state.get(), table.me),
    camera: makeCamera(),
    /** The key of the thing that the buttons and the keyboard act on. */
    selected: store(null),
    /** The open dialog's `kind`, and the `key` of the thing or the `player` that it is about. */
    dialog: store(null),
    /** While dragging: the thing picked up, where it is now, and whether that is over the hand. */
    held: store(null),
    carried: store(null),
    overHand: store(false),
  };
  return table;
}
