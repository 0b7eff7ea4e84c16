import assert from "node:assert/strict";
import { test as nodeTest } from "node:test";
import { Client } from "../../realtime/web/client/tableside.js";

const URL = process.env.TABLESIDE_URL;
const BID = { type: "bid", bid: 3 };

/** The body gets `guest(options)`, whose clients are closed afterwards. */
function test(name, body) {
  nodeTest(name, { timeout: 60_000 }, (context) =>
    body(async (options) => {
      const client = new Client(` ${URL}/ `, options);
      context.after(() => client.close());
      if (!client.session) await client.signInAsGuest();
      return client;
    }),
  );
}

const next = (emitter, type) => new Promise((resolve) => emitter.on(type, resolve));
const stateOf = (client, table) => client.get(`/tables/${table.id}/state`);

async function withBots(client) {
  const tableId = await client.createTable("spades");
  for (const seat of ["east", "south", "west"]) await client.addBot(tableId, seat);
  const table = client.follow(tableId);
  await table.until(() => table.prompt);
  return table;
}

test("the view is what /state gives at each turn, and old views stay as they were", async (guest) => {
  const client = await guest();
  const table = await withBots(client);
  const kept = [];
  for await (const { legal } of table.prompts()) {
    kept.push([table.view, await stateOf(client, table)]);
    if (kept.length % 5 === 0) client.reconnect();
    if (table.view.table.hands > 0) break;
    await table.act(legal.at(-1));
  }
  assert.equal(kept.length, 15);
  for (const [view, state] of kept) assert.deepEqual(view, state);
});

test("a game with chips and no shorthand is followed too", async (guest) => {
  const client = await guest();
  const { games } = await client.get("/games");
  const settings = games.find(({ name }) => name === "poker").sampleSettings;
  const tableId = await client.createTable("poker", { settings });
  const chips = { amount: settings.maxBuyIn, key: "once" };
  assert.deepEqual(await client.buyIn(tableId, chips), await client.buyIn(tableId, chips));
  await client.addBot(tableId);
  const table = client.follow(tableId);
  for await (const { legal } of table.prompts()) {
    assert.deepEqual(table.view, await stateOf(client, table));
    if (table.view.table.hands >= 3) return;
    await table.act(legal[0]);
  }
  assert.fail("The table ended.");
});

for (const [lost, isSent] of [
  ["an answer", false],
  ["the reply to an answer", true],
]) {
  test(`one move is made when ${lost} is lost`, async (guest) => {
    let hasFailed = false;
    class Failing extends WebSocket {
      send(text) {
        if (hasFailed || !text.startsWith("[")) return super.send(text);
        hasFailed = true;
        this.onmessage = null;
        if (isSent) super.send(text);
        this.close();
      }
    }
    const table = await withBots(await guest({ WebSocket: Failing }));
    const bids = [];
    table.on("change", ({ events }) => {
      bids.push(...events.filter((e) => e.type === "BID_PLACED" && e.payload.seat === "north"));
    });
    await table.act(BID);
    await table.until(() => table.prompt);
    assert.ok(hasFailed);
    assert.equal(bids.length, 1);
  });
}

test("a refused action says why, and the decision comes again", async (guest) => {
  const table = await withBots(await guest());
  const attempts = [
    [{ type: "bid", bid: 99 }, "ILLEGAL_ACTION"],
    ["three", "BAD_MESSAGE"],
    [{ type: "x".repeat(9000) }, "BAD_MESSAGE"],
  ];
  for await (const { turn } of table.prompts()) {
    await assert.rejects(table.act(BID, turn - 1), { code: "STALE_TURN" });
    if (!attempts.length) break;
    const [action, code] = attempts.shift();
    await assert.rejects(table.act(action), { code });
  }
  const first = table.act(BID);
  await assert.rejects(table.act(BID), { code: "STALE_TURN" });
  await first;
});

test("a refused chat line is the table's error, and spares a move on its way", async (guest) => {
  const table = await withBots(await guest());
  const errors = [];
  table.on("error", ({ code }) => errors.push(code));
  table.say("x".repeat(501));
  await table.act(BID);
  assert.deepEqual(errors, ["BAD_MESSAGE"]);
});

test("a snapshot that comes unasked does not send a move again", async (guest) => {
  const answers = [];
  let repeatSnapshot;
  class Recording extends WebSocket {
    constructor(url) {
      super(url);
      this.addEventListener("message", (event) => {
        if (event.data.includes('"SNAPSHOT"')) repeatSnapshot = () => this.onmessage(event);
      });
    }
    send(text) {
      if (text.startsWith("[")) answers.push(text);
      super.send(text);
    }
  }
  const client = await guest({ WebSocket: Recording });
  const table = await withBots(client);
  client.reconnect();
  await next(table, "change");
  const move = table.act(BID);
  repeatSnapshot();
  await move;
  assert.equal(answers.length, 1);
});

test("every failed request has a code and a sentence", async (guest) => {
  const client = await guest();
  await assert.rejects(client.createTable("whist"), { code: "UNKNOWN_GAME", status: 404 });
  const error = await client.createTable("spades", { settings: { x: 1 } }).catch((why) => why);
  assert.deepEqual([error.code, error.final, error.issues.length], ["VALIDATION_FAILED", true, 1]);
  await assert.rejects(client.follow("none").prompts().next(), { code: "TABLE_NOT_FOUND" });
  assert.throws(() => new Client("localhost:3000"), /http:/);
  assert.throws(() => new Client(URL, { WebSocket: null }).connect(), /Node 22/);
});

test("a friend sits by a link, a stranger watches, and both hear of the end", async (guest) => {
  const [host, friend, stranger] = await Promise.all([guest(), guest(), guest()]);
  const tableId = await host.createTable("spades");
  const { joinUrl } = await host.post(`/tables/${tableId}/join-link`);
  assert.equal(await friend.sitByLink(` ${joinUrl}/?from=chat\n`, "east"), tableId);
  await assert.rejects(stranger.follow(tableId).until(), { code: "NOT_SEATED_OR_OBSERVING" });
  const tables = [friend.follow(tableId), stranger.follow(tableId, { observe: true })];
  const views = await Promise.all(tables.map((table) => table.until()));
  assert.deepEqual([views[0].mySeat, views[1].mySeat], ["east", null]);

  const ends = Promise.all(tables.map((table) => next(table, "end")));
  await host.post(`/tables/${tableId}/terminate`);
  for (const { reason, ending } of await ends) {
    assert.deepEqual([reason, ending.cause], ["ended", "host"]);
  }
});

test("a token follows a table, and a session that ends elsewhere ends here", async (guest) => {
  const first = await guest();
  const table = await withBots(first);
  const second = await guest();
  await second.signInWithToken((await first.post("/auth/token")).token);
  assert.equal((await second.follow(table.id).until()).mySeat, "north");

  const end = next(table, "end");
  await (await guest({ session: first.session })).signOut();
  assert.deepEqual([(await end).reason, first.session], ["signed_out", null]);
});
