import { newClient } from "./tableside-client.js";

const SEAT_NAMES = ["north", "east", "south", "west"];

const isMove = ({ type }) => type === "CARD_PLAYED" || type === "BID_PLACED";

/** A player, or past the fourth a spectator. */
class Seat {
  #index;
  #listener;
  #table = null;

  constructor(client, index, listener) {
    this.client = client;
    this.#index = index;
    this.#listener = listener;
  }

  /** Resolves at the first view, having checked that it holds all that this seat has seen. */
  async follow(tableId) {
    const seen = this.#table?.view.seq ?? 0;
    const table = (this.#table = this.client.follow(tableId, { observe: true }));
    let promptedAt;
    table.on("change", ({ view, events }) => {
      if (table.prompt && table.prompt.turn !== promptedAt) {
        promptedAt = table.prompt.turn;
        this.#listener.prompted(this.#index, table.prompt.legal);
      }
      if (view.table.finished) this.#listener.gameEnded();
      if (events.some(isMove)) this.#listener.sawMove();
    });
    table.on("end", ({ reason }) => reason === "closed" || this.#listener.dropped(reason));
    const view = await table.until();
    if (view.seq < seen) throw new Error(`Table ${tableId} has lost a move.`);
    if (view.mySeat !== (SEAT_NAMES[this.#index] ?? null)) {
      throw new Error(`A seat at table ${tableId} has changed hands.`);
    }
  }

  send(action) {
    // Its server has been killed, and the driver is about to hear of that.
    if (this.#table.ended) return;
    this.#table.act(action).catch((error) => this.#listener.refused(error.message));
  }
}

/** `stored` is a table that the server has already. */
export async function openTable(url, listener, { stored, spectators = 0, settings, viaLobby }) {
  let tableId = stored?.tableId;
  const seats = [];
  for (let index = 0; index < SEAT_NAMES.length + spectators; index++) {
    const client = await newClient(url, listener, stored?.sessions[index]);
    if (viaLobby) await client.get("/lobby/tables?hasSeats=true");
    if (!tableId) tableId = await client.createTable("spades", { settings });
    else if (!stored && index in SEAT_NAMES) await client.sit(tableId, SEAT_NAMES[index]);
    seats.push(new Seat(client, index, listener));
    await seats[index].follow(tableId);
  }
  async function comeBack(seat, to) {
    seat.client.close();
    seat.client = await newClient(to, listener, seat.client.session);
    await seat.follow(tableId);
  }
  return {
    seats,
    connect: (to) => Promise.all(seats.map((seat) => comeBack(seat, to))),
    close: () => seats.forEach((seat) => seat.client.close()),
  };
}
