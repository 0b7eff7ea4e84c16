import { savedStore } from "../state/store.js";

/** `{sessionId, playerId, username, isGuest}`, or null. */
export const session = savedStore("tableside.session", null);

/** `{username, isGuest}` of the last session here that ended, or null. */
export const formerPlayer = savedStore("tableside.former", null);

/** Notes who it was, so that the page says so and does not just make a new guest. */
export function endSession() {
  if (!session.get()) return;
  const { username, isGuest } = session.get();
  formerPlayer.set({ username, isGuest });
  session.set(null);
}

const TIMEOUT_MS = 20_000;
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
    // Whether asking again would get the same refusal.
    this.final = status >= 400 && status < 500 && status !== 429;
    this.code = body?.code;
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
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const request = { method, headers, body: JSON.stringify(body), signal };
  const reply = await fetch(`/api${path}`, request).catch(() => null);
  const answer = await reply?.json().catch(() => null);
  if (!answer) throw new ApiError(0);
  const difference = Date.parse(reply.headers.get("date")) - Date.now();
  skew = Math.abs(difference) > NOTICEABLE_SKEW_MS ? difference : 0;
  if (reply.ok) return answer;
  const ended = reply.status === 401 && path !== "/auth/login";
  if (ended && session.get()?.sessionId === used?.sessionId) endSession();
  throw new ApiError(reply.status, answer);
}

export const get = (path) => call("GET", path);
export const post = (path, body = {}, headers) => call("POST", path, body, headers);
export const remove = (path) => call("DELETE", path);

/** For `catch`: lets a refusal with this code or status pass, and throws any other. */
export const unless = (harmless) => (error) => {
  if (error.code !== harmless && error.status !== harmless) throw error;
};

// A page on plain HTTP has no crypto.randomUUID.
export const randomId = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(8)), (byte) =>
    byte.toString(16).padStart(2, "0"),
  ).join("");
