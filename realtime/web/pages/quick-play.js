// One click from the home page to a private table full of bots.

import { get, post } from "../net/api.js";
import { addBot, createTable, deposit } from "../net/tables.js";
import { label } from "../ui/words.js";

const BOT_SEATS = { spades: ["east", "south", "west"], poker: [1, 2, 3, 4, 5], arena: [1, 2] };
// Nobody waits for the player, and the house needs no income.
const EASY_TERMS = { turnTimerEnabled: false, rakePercent: 0, rakeCap: 0 };

export async function startAgainstBots(game) {
  const seats = BOT_SEATS[game.name];
  const settings = game.chips
    ? { ...game.sampleSettings, ...EASY_TERMS, maxPlayers: seats.length + 1 }
    : {};
  const amount = game.chips && (await chipsFor(settings.maxBuyIn));
  const options = { name: `${label(game.name)} with bots`, visibility: "private" };
  const tableId = await createTable({ gameType: game.name, settings, ...options });
  await Promise.all(seats.map((seat) => addBot(tableId, game, seat)));
  if (game.chips) await deposit({ tableId, amount, seat: 0 });
  return tableId;
}

async function chipsFor(amount) {
  if ((await get("/wallet")).balance < amount) await post("/wallet/refill");
  return amount;
}
