// One click from the home page to a private table full of bots.

import { get, post, session } from "../net/api.js";
import { addBot, createTable, deposit, endTable, seatList } from "../net/tables.js";
import { settingsToOffer } from "../state/preferences.js";
import { toast } from "../ui/toasts.js";
import { isServersBot, label } from "../ui/words.js";

const BOT_SEATS = { spades: ["east", "south", "west"], poker: [1, 2, 3, 4, 5], arena: [1, 2] };
// Nobody waits for the player, and the house needs no income.
const EASY_TERMS = { turnTimerEnabled: false, rakePercent: 0, rakeCap: 0 };

/** Gives the id of the last such table if its game is still on, or else of a new one. */
export async function playAgainstBots(game) {
  const options = { name: `${label(game.name)} with bots`, visibility: "private" };
  const earlier = await earlierTables({ gameType: game.name, ...options });
  const isOn = (row) => row.mySeat !== null && row.status !== "waiting" && !row.finished;
  const last = earlier.find(isOn);
  // Ending a table with chips costs nothing, but ending a game would lose it.
  const spare = earlier.filter((row) => row !== last && (game.chips || !isOn(row)));
  await Promise.all(spare.map((row) => endTable(row.tableId)));
  if (!last) return start(game, options);
  toast("Your last game is still on. Leave the table to start afresh.");
  return last.tableId;
}

/** The player's own tables of this description, at which there is no other person. */
async function earlierTables(description) {
  const { playerId } = session.get();
  const wanted = Object.entries({ ...description, hostPlayerId: playerId, observerCount: 0 });
  const isStranger = ({ occupant }) =>
    occupant && !isServersBot(occupant) && occupant.playerId !== playerId;
  return (await get("/player/tables")).tables.filter(
    (row) =>
      wanted.every(([key, value]) => row[key] === value) && !seatList(row.seats).some(isStranger),
  );
}

async function start(game, options) {
  const seats = BOT_SEATS[game.name];
  const settings = game.chips
    ? { ...game.sampleSettings, ...EASY_TERMS, maxPlayers: seats.length + 1 }
    : { ...settingsToOffer(game.name), turnTimeSec: null };
  const amount = game.chips && (await chipsFor(settings.maxBuyIn));
  const tableId = await createTable({ gameType: game.name, settings, ...options });
  await Promise.all(seats.map((seat) => addBot(tableId, game, seat)));
  if (game.chips) await deposit({ tableId, amount, seat: 0 });
  return tableId;
}

async function chipsFor(amount) {
  if ((await get("/wallet")).balance < amount) await post("/wallet/refill");
  return amount;
}
