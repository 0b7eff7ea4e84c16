// The load on any one server: `driver.js CLIENT URL`. It answers each line of JSON with another.

import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { loadClient } from "./clients/index.js";
import { Table } from "./table.js";
import { Tally } from "./tally.js";

const MOVES_PER_HAND = 56;
const OPENING_AT_ONCE = 32;
const RECONNECTING_AT_ONCE = 250;

const client = await loadClient(process.argv[2]);
let url = process.argv[3];
const tally = new Tally();
const tables = [];
let metronome;

const newTable = () => new Table((...args) => client(url, ...args), tally);

async function inParallel(items, width, job) {
  const queue = items.values();
  const work = async () => {
    for (const item of queue) await job(item);
  };
  await Promise.all(Array.from({ length: width }, work));
}

async function settle() {
  while (!tables.every((table) => table.resting)) await sleep(20);
}

function owe(table, due) {
  table.owed.push(due);
  table.advance();
}

function stop() {
  clearInterval(metronome);
  for (const table of tables) Object.assign(table, { eager: false, owed: [] });
}

const commands = {
  /** Seat a table for each item of `options`. */
  async open({ options }) {
    await inParallel(options, OPENING_AT_ONCE, (each) => {
      tables.push(newTable());
      return tables.at(-1).start(each);
    });
    await settle();
  },

  /** Spread the tables evenly over a hand, so that any stretch of play has its share of deals. */
  async stagger() {
    tables.forEach((table, index) => {
      for (let move = 0; move < index % MOVES_PER_HAND; move++) owe(table, performance.now());
    });
    await settle();
  },

  /** Moves fall due on a fixed schedule, table after table, whether or not the server keeps up. */
  play({ rate }) {
    const start = performance.now();
    const dueAt = (slot) => start + (slot * 1000) / rate;
    let slot = 0;
    metronome = setInterval(() => {
      const now = performance.now();
      for (; dueAt(slot) <= now; slot++) owe(tables[slot % tables.length], dueAt(slot));
    }, 1);
  },

  playFlatOut() {
    for (const table of tables) {
      table.eager = true;
      table.advance();
    }
  },

  /** Every table makes this many moves. */
  async playMoves({ count }) {
    for (const table of tables) {
      for (let move = 0; move < count; move++) owe(table, performance.now());
    }
    await settle();
  },

  /** New players come by the lobby, play one game each as fast as it goes, and go. */
  async playGames({ count }) {
    const games = [];
    await inParallel(Array(count), OPENING_AT_ONCE, () => {
      const table = Object.assign(newTable(), { eager: true });
      games.push(new Promise((ended) => (table.afterGame = ended)));
      return table.start({ viaLobby: true });
    });
    await Promise.all(games);
  },

  mark: () => tally.mark(),

  async rest() {
    stop();
    await settle();
  },

  expectDrop() {
    for (const table of tables) table.expectsDrop = true;
  },

  async reconnect({ to }) {
    stop();
    url = to;
    await inParallel(tables, RECONNECTING_AT_ONCE, (table) => table.reconnect(url));
    await settle();
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { command, ...args } = JSON.parse(line);
  console.log(JSON.stringify((await commands[command](args)) ?? {}));
}
process.exit(0);
