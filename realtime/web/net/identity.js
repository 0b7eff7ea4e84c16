// Becoming somebody: a guest at once, or a registered player.

import { endSession, get, post, session } from "./api.js";

export async function becomeGuest(username) {
  const made = await post("/auth/guest", { username });
  // Another tab may have been quicker, and both must be the same player.
  if (!session.get()) session.set({ ...made, isGuest: true });
}

/** Reads the name again, and finds out if the session has ended. */
export const refreshIdentity = async () => update(await get("/auth/me"));

export const renameGuest = async (username) => update(await post("/auth/guest-name", { username }));

export async function signIn(credentials) {
  session.set({ ...(await post("/auth/login", credentials)), isGuest: false });
}

/** Gives the server's message if the address must be confirmed first. */
export async function signUp(account) {
  const made = await post("/auth/register", account);
  if (made.sessionId) session.set({ ...made, isGuest: false });
  return made.message;
}

export async function signOut() {
  await post("/auth/logout", { keepSeats: true });
  endSession();
}

function update(me) {
  const known = session.get();
  if (known?.playerId === me.playerId) session.set({ ...known, ...me });
}
