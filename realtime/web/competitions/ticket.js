// The player's place in the queue.

import { get, post, remove } from "../net/api.js";
import { savedStore, store } from "../state/store.js";

/** The latest answer of `/queue`, with `heardAt` by `performance.now()`. */
export const ticket = store(null);

export const keepTicket = (status) => ticket.set({ ...status, heardAt: performance.now() });

export const isWaiting = (held) => held?.status.startsWith("waiting");

/** A match may be told on the socket while an answer that still says "waiting" is on its way. */
async function keepAnswer(request) {
  const before = ticket.get();
  const status = await request;
  const now = ticket.get();
  if (now === before || now?.status !== "matched") keepTicket(status);
}

export const refreshTicket = () => keepAnswer(get("/queue")).catch(() => {});
export const leaveQueue = () => keepAnswer(remove("/queue"));
export const takeBots = () => keepAnswer(post("/queue/bots"));

/** Whether the player has chosen to meet other people's bots. */
export const meetsBots = savedStore("tableside.meets-bots", false);

let lastRequest;

export function joinQueue(gameType, partnerId) {
  lastRequest = { gameType, partnerId, meetBots: meetsBots.get() };
  return keepAnswer(post("/queue", lastRequest));
}

/** A pair stays together. */
export const joinAgain = (gameType) =>
  joinQueue(gameType, lastRequest?.gameType === gameType ? lastRequest.partnerId : undefined);
