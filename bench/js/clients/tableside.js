import { newGuest, openSocket, post } from "./tableside-api.js";

const SEAT_NAMES = ["north", "east", "south", "west"];
const SEQ = /"seq":(\d+)/;

/** It decodes only the messages that it must answer, since it shares the machine. */
class Seat {
  constructor(tableId, session, index, listener) {
    Object.assign(this, { tableId, session, index, listener, seq: 0 });
  }

  /** Resolves at the snapshot, having checked that it holds all that this seat has seen. */
  connect(url) {
    const { tableId, session } = this;
    this.socket = openSocket(url, { sessionId: session.sessionId, tableId }, this.listener);
    return new Promise((resolve) => {
      this.seated = resolve;
      this.socket.on("message", (data) => this.receive(data.toString("latin1")));
    });
  }

  send(action) {
    const payload = { tableId: this.tableId, turn: this.turn, action };
    this.socket.send(JSON.stringify({ type: "ACT", payload }));
  }

  receive(text) {
    if (!text.startsWith('{"type":"UPDATE"')) return this.receiveOther(JSON.parse(text));
    const seq = Number(SEQ.exec(text)[1]);
    if (seq !== ++this.seq) throw new Error(`Update ${seq} came in place of ${this.seq}.`);
    if (text.includes('"prompt":')) this.prompt(JSON.parse(text).payload.prompt);
    if (text.includes('"GAME_OVER"')) this.listener.gameEnded();
    if (text.includes('"CARD_PLAYED"') || text.includes('"BID_PLACED"')) this.listener.sawMove();
  }

  receiveOther({ type, payload }) {
    if (type === "ERROR") this.listener.refused(payload.error);
    if (type !== "SNAPSHOT") return;
    if (payload.seq < this.seq) throw new Error(`Table ${this.tableId} has lost a move.`);
    if (payload.view.mySeat !== (SEAT_NAMES[this.index] ?? null)) {
      throw new Error(`A seat at table ${this.tableId} has changed hands.`);
    }
    this.seq = payload.seq;
    if (payload.view.gameOver) this.listener.gameEnded();
    if (payload.prompt) this.prompt(payload.prompt);
    this.seated();
  }

  prompt({ turn, legal }) {
    this.turn = turn;
    this.listener.prompted(this.index, legal);
  }
}

async function createTable(url) {
  const sessions = await Promise.all(SEAT_NAMES.map(() => newGuest(url)));
  const { tableId } = await post(url, "/api/tables", sessions[0]);
  for (const index of [1, 2, 3]) {
    await post(url, `/api/tables/${tableId}/sit`, sessions[index], { seat: SEAT_NAMES[index] });
  }
  return { tableId, sessions };
}

/** `stored` is a table that the server has already. */
export async function openTable(url, listener, { stored, spectators = 0 }) {
  const { tableId, sessions } = stored ?? (await createTable(url));
  const guests = await Promise.all(Array.from({ length: spectators }, () => newGuest(url)));
  const seats = [...sessions, ...guests].map(
    (session, index) => new Seat(tableId, session, index, listener),
  );
  const connect = (to) => Promise.all(seats.map((seat) => seat.connect(to)));
  await connect(url);
  return { seats, connect, close: () => seats.forEach((seat) => seat.socket.close()) };
}
