import { savedStore } from "../state/store.js";

/** `{sessionId, playerId, username, isGuest}`, or null. */
export const session = savedStore("tableside.session", null);

// The Date header counts whole seconds, so a smaller difference says nothing.
const NOTICEABLE_SKEW_MS = 2500;
let skew = 0;

/** The time by the server's clock, which sets every deadline. */
export const serverNow = () => Date.now() + skew;

/** `status` is 0 when the server could not be reached. */
export class ApiError extends Error {
  constructor(status, body) {
    super(body?.error ?? "The server cannot be reached. Try again in a moment.");
    this.status = status;
    this.issues = body?.issues ?? [];
  }
}

async function call(method, path, body, extraHeaders) {
  const used = session.get();
  const headers = {
    ...(used && { "x-session-id": used.sessionId, "x-player-id": used.playerId }),
    ...(body && { "Content-Type": "application/json" }),
    ...extraHeaders,
  };
  const reply = await fetch(`/api${path}`, { method, headers, body: JSON.stringify(body) }).catch(
    () => null,
  );
  const answer = await reply?.json().catch(() => null);
  if (!answer) throw new ApiError(0);
  const difference = Date.parse(reply.headers.get("date")) - Date.now();
  skew = Math.abs(difference) > NOTICEABLE_SKEW_MS ? difference : 0;
  if (reply.ok) return answer;
  const ended = reply.status === 401 && path !== "/auth/login";
  if (ended && session.get()?.sessionId === used?.sessionId) session.set(null);
  throw new ApiError(reply.status, answer);
}

export const get = (path) => call("GET", path);
export const post = (path, body = {}, headers) => call("POST", path, body, headers);
export const remove = (path) => call("DELETE", path);
