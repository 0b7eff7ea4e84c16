import { Origins, Server, SocketIO } from "boardgame.io/dist/cjs/server.js";
import { Spades } from "./boardgameio-game.js";
import { PING_MS } from "./heartbeat.js";

const transport = new SocketIO({ socketOpts: { pingInterval: PING_MS } });
const server = Server({ games: [Spades], origins: [Origins.LOCALHOST], transport });
// `port` goes to Node's `listen` as it is, which is the only way to name a host.
const { appServer } = await server.run({ port: { host: "127.0.0.1", port: 0 } });
console.log(`boardgame.io is ready at http://127.0.0.1:${appServer.address().port}`);
