import { Client, LobbyClient } from "boardgame.io/dist/cjs/client.js";
import { SocketIO } from "boardgame.io/dist/cjs/multiplayer.js";
import { Spades } from "../peers/boardgameio-game.js";
import { SEATS } from "../peers/spades.js";
import { follower } from "./peer-view.js";

// A socket for each seat, and no long polling on the way to it.
const socketOpts = { transports: ["websocket"], forceNew: true, reconnection: false };

async function sit(url, lobby, matchID, seat, listener) {
  const playerID = String(seat);
  const joined = await lobby.joinMatch(Spades.name, matchID, { playerID, playerName: "Guest" });
  const client = Client({
    game: Spades,
    multiplayer: SocketIO({ server: url, socketOpts }),
    matchID,
    playerID,
    credentials: joined.playerCredentials,
    debug: false,
  });
  const follow = follower(listener, seat);
  await new Promise((synced) => {
    client.subscribe((state) => {
      if (state === null) return;
      synced();
      if (state.isConnected) follow(state.G, state.G.players[seat].hand);
      else listener.dropped("disconnected");
    });
    client.start();
  });
  return client;
}

export async function openTable(url, listener, { viaLobby } = {}) {
  const lobby = new LobbyClient({ server: url });
  const { matchID } = await lobby.createMatch(Spades.name, { numPlayers: SEATS.length });
  const clients = [];
  for (const seat of SEATS) {
    if (viaLobby) await lobby.listMatches(Spades.name, { isGameover: false });
    clients.push(await sit(url, lobby, matchID, seat, listener));
  }
  clients[0].moves.start();
  const seats = clients.map((client) => ({
    send: (action) => client.moves.act(action),
    knows: () => [client.getState(), client.getInitialState()],
  }));
  return { seats, close: () => clients.forEach((client) => client.stop()) };
}
