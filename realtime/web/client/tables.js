// The tables that share one socket, and which of them each message is for.

import { Table } from "./table.js";

export class Tables {
  #connection;
  #byId = new Map();
  #byHandle = new Map();
  // The turn of each answer that is on its way, by table, oldest first.
  #answering = new Map();

  constructor(connection) {
    this.#connection = connection;
  }

  follow(id, options, arrive) {
    if (this.#byId.has(id)) return this.#byId.get(id);
    const table = new Table(id, options, {
      arrive,
      send: (message) => this.#connection.send(message),
      answer: (message) => {
        this.#answering.set(table, message[1]);
        this.#connection.send(message);
      },
      answered: () => this.#answering.delete(table),
      forget: () => {
        this.#byId.delete(id);
        this.#dropHandle(table);
      },
    });
    this.#byId.set(id, table);
    table.join();
    return table;
  }

  /** A new socket has opened. */
  rejoin() {
    this.#byHandle.clear();
    this.#answering.clear();
    for (const table of this.#byId.values()) table.join();
  }

  endAll(reason) {
    for (const table of [...this.#byId.values()]) table.end({ reason });
  }

  takeChange(message) {
    this.#byHandle.get(message[0])?.takeChange(message);
  }

  take(type, payload) {
    if (type === "ERROR" && payload.code === "BAD_MESSAGE" && !payload.tableId) {
      // What the server could not read names no table, but it answers in order.
      const [oldest] = this.#answering;
      return oldest?.[0].takeRefusal(payload, oldest[1]);
    }
    const table = this.#byId.get(payload?.tableId);
    if (!table) return;
    if (type === "SNAPSHOT") {
      this.#dropHandle(table);
      this.#byHandle.set(payload.handle, table);
      table.takeSnapshot(payload);
    } else if (type === "JOIN_DENIED") table.takeDenial(payload);
    else if (type === "ERROR") table.takeRefusal(payload);
    else if (type === "LEFT" && payload.reason) table.end(payload);
  }

  #dropHandle(table) {
    for (const [handle, each] of this.#byHandle) if (each === table) this.#byHandle.delete(handle);
  }
}
