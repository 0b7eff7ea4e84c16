// One player's requests and socket.

import { Connection } from "./connection.js";
import { Emitter } from "./emitter.js";
import { TablesideError } from "./error.js";
import { Tables } from "./tables.js";

const TIMEOUT_MS = 20_000;
// The Date header counts whole seconds, so a smaller difference says nothing.
const NOTICEABLE_SKEW_MS = 2500;
const UNREACHABLE = {
  code: "UNREACHABLE",
  error: "The server cannot be reached. Try again in a moment.",
};
const NO_WEBSOCKET =
  "There is no WebSocket here. Use Node 22, run Node 20 with --experimental-websocket, " +
  'or pass the class of the "ws" package as the option WebSocket.';

// These refuse one new account or bot, and the caller may well be welcome otherwise.
const SIGN_UPS = ["/auth/register", "/auth/login", "/auth/keys"];

const invited = (invitation) => (invitation ? { "x-invitation": invitation } : {});
const tablePath = (tableId, action) => `/tables/${encodeURIComponent(tableId)}/${action}`;
const credentialOf = (session) => session?.token ?? session?.sessionId;
const once = (key) => (key === undefined ? {} : { "Idempotency-Key": key });

export class Client extends Emitter {
  #session;
  #WebSocket;
  #skew = 0;
  #wantsSocket = false;
  #connection = new Connection({
    openSocket: () => this.#openSocket(),
    status: (status) => {
      if (status === "open") this.#tables.rejoin();
      this.emit("status", status);
    },
    message: (message) => {
      if (Array.isArray(message)) return this.#tables.takeChange(message);
      this.#tables.take(message.type, message.payload);
      this.emit(message.type, message.payload);
    },
    // A browser hides why a socket was refused, so ask whether the session has ended.
    refused: () => this.get("/auth/me").catch(() => {}),
    signedOut: () => (this.session = null),
  });
  #tables = new Tables(this.#connection);

  constructor(url, { session = null, WebSocket = globalThis.WebSocket } = {}) {
    super();
    this.url = String(url).trim().replace(/\/+$/, "");
    if (!/^https?:\/\//i.test(this.url)) {
      throw new TypeError("A server's address starts with http:// or https://.");
    }
    this.#session = session;
    this.#WebSocket = WebSocket;
  }

  // Who is playing

  get session() {
    return this.#session;
  }

  set session(session) {
    const before = this.#session;
    if (session === before) return;
    this.#session = session;
    if (credentialOf(session) !== credentialOf(before)) {
      this.#connection.stop();
      if (before && session?.playerId !== before.playerId) this.#tables.endAll("signed_out");
      if (session && this.#wantsSocket) this.#connection.start();
    }
    this.emit("session", session);
  }

  async signInAsGuest(username, { invitation } = {}) {
    const made = await this.post("/auth/guest", { username }, invited(invitation));
    return (this.session = { ...made, isGuest: true });
  }

  async signIn(credentials, { invitation } = {}) {
    const made = await this.post("/auth/login", credentials, invited(invitation));
    return (this.session = { ...made, isGuest: false });
  }

  async signInWithToken(token, { invitation } = {}) {
    const session = { token: token.trim() };
    const me = await this.#request("GET", "/auth/me", undefined, invited(invitation), session);
    return (this.session = { ...me, ...session });
  }

  async signOut({ keepSeats = false } = {}) {
    await this.post("/auth/logout", { keepSeats });
    this.session = null;
  }

  // Tables

  async createTable(gameType, { key, ...options } = {}) {
    const path = `/games/${encodeURIComponent(gameType)}/tables`;
    return (await this.post(path, options, once(key))).tableId;
  }

  async sit(tableId, seat) {
    await this.post(tablePath(tableId, "sit"), { seat });
  }

  async sitByLink(link, seat) {
    const token = link.trim().replace(/^.*\/join\/|\/?([?#].*)?$/g, "");
    return (await this.post(`/tables/join-link/${encodeURIComponent(token)}`, { seat })).tableId;
  }

  buyIn(tableId, { key, ...chips }) {
    return this.post(tablePath(tableId, "buy-in"), chips, once(key));
  }

  async addBot(tableId, seat, level) {
    await this.post(tablePath(tableId, "add-bot"), { seat, level });
  }

  leave(tableId, terms) {
    return this.post(tablePath(tableId, "leave"), terms);
  }

  follow(tableId, options = {}) {
    if (!this.#session) throw new TablesideError({ code: "UNAUTHORIZED", error: "Sign in first." });
    this.connect();
    return this.#tables.follow(tableId, options, () => this.post(tablePath(tableId, "arrive")));
  }

  // The socket

  get status() {
    return this.#connection.status;
  }

  connect() {
    if (!this.#WebSocket) throw new Error(NO_WEBSOCKET);
    this.#wantsSocket = true;
    if (this.#session) this.#connection.start();
  }

  send(type, payload = {}) {
    this.#connection.send({ type, payload });
  }

  checkConnection() {
    this.#connection.check();
  }

  reconnect() {
    this.#connection.redial();
  }

  close() {
    this.#wantsSocket = false;
    this.#connection.stop();
    this.#tables.endAll("closed");
  }

  #openSocket() {
    const { token, sessionId } = this.#session;
    const query = new URLSearchParams(token ? { token } : { sessionId });
    return new this.#WebSocket(`${this.url.replace(/^http/i, "ws")}/?${query}`);
  }

  // Any route

  get(path) {
    return this.#request("GET", path);
  }

  post(path, body = {}, headers = {}) {
    return this.#request("POST", path, body, headers);
  }

  delete(path, body) {
    return this.#request("DELETE", path, body);
  }

  serverNow() {
    return Date.now() + this.#skew;
  }

  async #request(method, path, body, extraHeaders, session = this.#session) {
    const headers = {
      ...headersOf(session),
      ...(body && { "Content-Type": "application/json" }),
      ...extraHeaders,
    };
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    const request = { method, headers, body: JSON.stringify(body), signal };
    const reply = await fetch(`${this.url}/api${path}`, request).catch(() => null);
    const answer = await reply?.json().catch(() => null);
    if (!answer) throw new TablesideError(UNREACHABLE);
    const difference = Date.parse(reply.headers.get("date")) - Date.now();
    this.#skew = Math.abs(difference) > NOTICEABLE_SKEW_MS ? difference : 0;
    if (reply.ok) return answer;
    const hasEnded = reply.status === 401 && path !== "/auth/login";
    if (hasEnded && credentialOf(session) === credentialOf(this.#session)) this.session = null;
    const error = new TablesideError(answer, reply.status);
    if (["BANNED", "NOT_INVITED"].includes(error.code) && !SIGN_UPS.includes(path)) {
      this.#connection.rest();
      this.emit("shutOut", error);
    }
    throw error;
  }
}

export function headersOf(session) {
  if (!session) return {};
  if (session.token) return { Authorization: `Bearer ${session.token}` };
  return { "x-session-id": session.sessionId, "x-player-id": session.playerId };
}
