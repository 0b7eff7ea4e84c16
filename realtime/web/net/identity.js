// Becoming somebody: a guest at once, or a registered player.

import { client, formerPlayer, get, post, session } from "./api.js";

export async function becomeGuest(username) {
  const made = await post("/auth/guest", { username });
  // Another tab may have been quicker, and both must be the same player.
  if (!session.get()) session.set({ ...made, isGuest: true });
}

/** Reads the name again, and finds out if the session has ended. */
export const refreshIdentity = async () => update(await get("/auth/me"));

export const renameGuest = async (username) => update(await post("/auth/guest-name", { username }));

export const signIn = (credentials) => client.signIn(credentials);

/** Gives the server's message if the address must be confirmed first. */
export async function signUp(account) {
  const made = await post("/auth/register", account);
  if (made.sessionId) session.set({ ...made, isGuest: false });
  return made.message;
}

export const signOut = () => client.signOut({ keepSeats: true });

/** For good. The browser forgets the name too. */
export async function deleteSelf(password) {
  await client.delete("/auth/me", { password });
  session.set(null);
  formerPlayer.set(null);
}

function update(me) {
  const known = session.get();
  if (known?.playerId === me.playerId) session.set({ ...known, ...me });
}
