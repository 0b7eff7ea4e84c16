// Tables of Spades on the shipped client, which comes back by itself: `riders.js URL`.
// It answers each line of JSON with another.

import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "../../realtime/web/client/tableside.js";
import { SpreadSocket } from "./clients/tableside-client.js";
import { choose } from "./table.js";

const SEATS = ["north", "east", "south", "west"];
const MOVES_PER_HAND = 56;
const OPENING_AT_ONCE = 32;

const url = process.argv[2];
const tables = [];
/** When each wait began that is not over yet. */
const waits = new Map();
let longestWaitMs = 0;
let moves = 0;
let metronome;

const beginWait = (who) => waits.has(who) || waits.set(who, performance.now());

function endWait(who) {
  if (waits.has(who)) longestWaitMs = Math.max(longestWaitMs, performance.now() - waits.get(who));
  return waits.delete(who);
}

/** A player waits from losing the socket until a view comes; a table, from a move to the next prompt. */
class Table {
  #turn = 0;
  #due = null;
  #prompted;

  async open() {
    const first = this.#nextPrompt();
    let id;
    for (const seat of SEATS) {
      const client = new Client(url, { WebSocket: SpreadSocket });
      await client.signInAsGuest();
      if (id) await client.sit(id, seat);
      else id = await client.createTable("spades");
      const followed = client.follow(id);
      client.on("status", (status) => status === "lost" && beginWait(client));
      followed.on("end", ({ reason }) => fail(`A table was lost: ${reason}`));
      followed.on("change", () => {
        endWait(client);
        this.#look(followed);
      });
      await followed.until();
    }
    await first;
  }

  /** Does nothing while the last move is unanswered. */
  move() {
    if (!this.#due) return;
    const followed = this.#due;
    this.#due = null;
    beginWait(this);
    followed.act(choose(followed.prompt.legal)).catch(fail);
    return this.#nextPrompt();
  }

  #nextPrompt() {
    return new Promise((resolve) => (this.#prompted = resolve));
  }

  #look(followed) {
    if (followed.view.table.finished) fail("A game ended. Use a lower rate.");
    if (!(followed.prompt?.turn > this.#turn)) return;
    if (this.#due) fail("A turn passed that its player did not take.");
    this.#turn = followed.prompt.turn;
    this.#due = followed;
    if (endWait(this)) moves++;
    this.#prompted();
  }
}

function fail(why) {
  console.error(why);
  process.exit(1);
}

const commands = {
  /** Spread evenly over a hand, so that any stretch of play has its share of deals. */
  async open({ count }) {
    const work = async () => {
      while (tables.length < count) {
        const table = new Table();
        const index = tables.push(table);
        await table.open();
        for (let move = 0; move < index % MOVES_PER_HAND; move++) await table.move();
      }
    };
    await Promise.all(Array.from({ length: OPENING_AT_ONCE }, work));
  },

  /** Moves fall due on a fixed schedule, table after table. */
  play({ rate }) {
    const start = performance.now();
    let slot = 0;
    metronome = setInterval(() => {
      const due = ((performance.now() - start) * rate) / 1000;
      for (; slot <= due; slot++) tables[slot % tables.length].move();
    }, 1);
  },

  rest: () => clearInterval(metronome),

  /** Until everybody is back, and every move made so far is answered. */
  async recover() {
    const now = performance.now();
    const isOld = ([who, since]) => who instanceof Client || since <= now;
    while ([...waits].some(isOld)) await sleep(50);
  },

  /** The figures since the last mark. */
  mark() {
    const figures = { moves, longestWaitMs };
    moves = longestWaitMs = 0;
    return figures;
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { command, ...args } = JSON.parse(line);
  console.log(JSON.stringify((await commands[command](args)) ?? {}));
}
process.exit(0);
