// One player's place at one table: what the page's parts share.

import { session } from "../net/api.js";
import { savedStore, store } from "../state/store.js";
import { toast } from "../ui/toasts.js";
import { makeCamera } from "./camera.js";
import { randomId } from "./chance.js";
import { string, text } from "./json.js";
import { connectRelay } from "./relay.js";
import { sceneReader } from "./scene.js";
import { claimPatches, freeSeats, seatOf } from "./seats.js";

/** Every tab of a browser is the same player. */
function playerId() {
  const saved = savedStore("tableside.tabletop.player", "");
  if (!/^[\w-]{6}$/.test(saved.get())) saved.set(randomId());
  return saved.get();
}

export function openTable(lobby, linkSeat) {
  const me = playerId();
  const name = savedStore("tableside.tabletop.name", null);
  const wantedSeat = store(linkSeat);
  const relay = connectRelay(lobby, me, { onOpen: arrive, onError: (why) => toast(string(why)) });
  const { state, write } = relay;
  const readScene = sceneReader(me);
  const writeOwnRow = (row) => write({ players: { [me]: row } });

  function arrive() {
    const row = state.get().players[me];
    if (!row?.joinTimestamp) writeOwnRow({ id: me, joinTimestamp: Date.now() });
    const known = text(name.get() ?? session.get()?.username);
    if (known && known !== row?.metadata?.name) writeOwnRow({ metadata: { name: known } });
    sit(wantedSeat.get());
  }

  function sit(seat) {
    wantedSeat.set(seat);
    if (seatOf(state.get(), me) !== null || !freeSeats(state.get()).includes(seat)) return;
    claimPatches(state.get(), seat, me).forEach(write);
    // The nulls that greet a returning player may still be on their way, and name the same keys.
    relay.refresh();
  }

  function rename(typed) {
    name.set(text(typed));
    writeOwnRow({ metadata: { name: text(typed) || null } });
  }

  return {
    ...relay,
    lobby,
    me,
    wantedSeat,
    sit,
    rename,
    scene: () => readScene(state.get()),
    camera: makeCamera(),
    /** The key of the thing that the buttons and the keyboard act on. */
    selected: store(null),
    /** `{kind, key}` of the open dialog. */
    dialog: store(null),
    /** While dragging: the thing picked up, where it is now, and whether that is over the hand. */
    held: store(null),
    carried: store(null),
    overHand: store(false),
  };
}
