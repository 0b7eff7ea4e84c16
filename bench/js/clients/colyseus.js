import { Client } from "@colyseus/sdk";
import { SEATS, legalActions } from "../peers/spades.js";
import { follower } from "./peer-view.js";

function followState(room, seat, listener) {
  const follow = follower(listener, seat);
  room.onStateChange((state) => follow(state, state.players[seat].hand));
  return () => room.state.toJSON();
}

export function followMessages(room, seat, listener) {
  let view;
  const promptIfDue = () => {
    if (view.turn === seat) listener.prompted(seat, legalActions(view, seat, view.hand));
  };
  room.onMessage("view", (fresh) => {
    view = fresh;
    if (view.phase === "game_over") listener.gameEnded();
    promptIfDue();
  });
  room.onMessage("moved", ({ seat: mover, card, bid, ...changes }) => {
    Object.assign(view, changes);
    if (card === undefined) view.bids[mover] = bid;
    else {
      if (mover === seat) view.hand.splice(view.hand.indexOf(card), 1);
      if (view.trick.push(card) === SEATS.length) {
        view.trick = [];
        view.tricksPlayed++;
      }
    }
    promptIfDue();
    listener.sawMove();
  });
  return () => view;
}

async function readLobby(client) {
  const lobby = await client.joinOrCreate("lobby");
  lobby.onMessage("*", () => {});
  await new Promise((listed) => lobby.onMessage("rooms", listed));
  await lobby.leave();
}

/** It takes the class, since the server on Bun needs an older client. */
export const opener = (Client, follow) => async (url, listener, { viaLobby } = {}) => {
  const client = new Client(url);
  const rooms = [];
  const seats = [];
  for (const seat of SEATS) {
    if (viaLobby) await readLobby(client);
    const name = viaLobby ? "listedSpades" : "spades";
    const room = await (seat === 0 ? client.create(name) : client.joinById(rooms[0].roomId));
    room.reconnection.enabled = false;
    room.onMessage("refused", () => listener.refused(`seat ${seat}`));
    room.onLeave((code) => listener.dropped(code));
    rooms.push(room);
    seats.push({ send: (action) => room.send("act", action), knows: follow(room, seat, listener) });
  }
  return { seats, close: () => Promise.all(rooms.map((room) => room.leave())) };
};

export const openSchemaTable = opener(Client, followState);
export const openMessagesTable = opener(Client, followMessages);
