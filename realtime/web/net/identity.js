// Becoming somebody: a guest at once, or a registered player.

import { savedStore } from "../state/store.js";
import { client, formerPlayer, get, post, session, shutOut } from "./api.js";

/** The code of the operator's invitation that this tab has opened and not yet used, or null. */
export const invitation = savedStore("tableside.invitation", null, "sessionStorage");

/** Calls `enter(headers, code)`, which spends any invitation. */
async function withInvitation(enter) {
  const code = invitation.get();
  const entered = await enter(code ? { "x-invitation": code } : {}, code);
  invitation.set(null);
  shutOut.set(null);
  return entered;
}

export async function acceptInvitation(username) {
  if (!session.get()) return becomeGuest(username);
  await withInvitation((headers) => post("/auth/invitation", {}, headers));
  client.checkConnection();
}

export async function becomeGuest(username) {
  const made = await withInvitation((headers) => post("/auth/guest", { username }, headers));
  // Another tab may have been quicker, and both must be the same player.
  if (!session.get()) session.set({ ...made, isGuest: true });
}

/** Reads the name again, and finds out if the session has ended. */
export const refreshIdentity = async () => update(await get("/auth/me"));

export const renameGuest = async (username) => update(await post("/auth/guest-name", { username }));

export const signIn = (credentials) =>
  withInvitation((_, code) => client.signIn(credentials, { invitation: code }));

/** Gives the server's message if the address must be confirmed first. */
export async function signUp(account) {
  const made = await withInvitation((headers) => post("/auth/register", account, headers));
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
