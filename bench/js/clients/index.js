// A client is `open(url, listener, options)`. It seats a table and gives `{seats, close}`, where a
// seat has `send(action)`. It tells the listener:
//
//   prompted(seat, legal)   that seat must act
//   sawMove()               one socket has received one move
//   gameEnded(), refused(why), dropped(why)
//
// With the option `viaLobby`, each player reads the list of open tables before sitting down.

const CLIENTS = {
  tableside: ["./tableside.js", "openTable"],
  lobby: ["./tableside-lobby.js", "openLobby"],
  colyseusSchema: ["./colyseus.js", "openSchemaTable"],
  colyseusMessages: ["./colyseus.js", "openMessagesTable"],
  colyseusBun: ["../bun/client.js", "openTable"],
  boardgameio: ["./boardgameio.js", "openTable"],
};

export async function loadClient(name) {
  const [file, opener] = CLIENTS[name];
  return (await import(file))[opener];
}
