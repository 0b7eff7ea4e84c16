// The socket to a lobby, and this page's copy of the table.

import { hangUp, oneTimer, openSocket, retryDelay } from "../net/redial.js";
import { store } from "../state/store.js";
import { merged } from "./json.js";

const QUIET_MS = 20_000;
const ANSWER_MS = 20_000;
const GONE = 410;

/**
 * `status` is "connecting", "open", "lost" or "expired". `state` is null until the first sync.
 * `onOpen` is called each time that a new socket has brought the table.
 */
export function connectRelay(lobby, player, { onOpen, onError }) {
  const state = store(null);
  const status = store("connecting");
  const { after, cancel } = oneTimer();
  let socket = null;
  let failures = 0;
  let saidExpired = false;
  // While a sync is asked for: the patches sent since, which it will not hold.
  let sentSinceAsking = null;

  function send(type, value) {
    socket.send(JSON.stringify({ type, playerId: player, timestamp: Date.now(), value }));
  }

  /** Does nothing while offline: a move made on an old table could undo other people's. */
  function write(patch) {
    if (!patch || status.get() !== "open") return;
    send("update", patch);
    sentSinceAsking?.push(patch);
    state.set(merged(state.get(), patch));
  }

  /** Also the test of a quiet link, since a dead network closes nothing. */
  function refresh() {
    if (status.get() !== "open" || sentSinceAsking) return;
    sentSinceAsking = [];
    send("sync");
    after(ANSWER_MS, retry);
  }

  function receive({ type, value }) {
    if (type === "update") state.set(merged(state.get(), value));
    if (type === "error") {
      onError(value);
      // The patch that was refused is already in this page's copy.
      refresh();
    }
    if (type === "sync") {
      state.set([value, ...(sentSinceAsking ?? [])].reduce(merged, null));
      sentSinceAsking = null;
    }
    after(QUIET_MS, sentSinceAsking ? retry : refresh);
    if (type === "sync" && status.get() !== "open") {
      failures = 0;
      saidExpired = false;
      status.set("open");
      send("connect");
      onOpen();
    }
  }

  function connect() {
    socket = openSocket(`/ws?${new URLSearchParams({ lobby, player })}`);
    socket.onmessage = ({ data }) => receive(JSON.parse(data));
    socket.onclose = () => (status.get() === "open" ? retry() : refused());
    after(ANSWER_MS, retry);
  }

  /**
   * A browser hides why a socket was refused, so ask the API. A table in use outlives its
   * expiry, so that answer counts only if the next socket is refused too.
   */
  async function refused() {
    if (saidExpired) return drop("expired");
    retry();
    const reply = await fetch(`/v1/lobbies/${lobby}/scenario`).catch(() => null);
    reply?.body?.cancel();
    saidExpired = reply?.status === GONE && status.get() !== "open";
  }

  function retry() {
    drop("lost");
    after(retryDelay(failures++), connect);
  }

  function drop(newStatus) {
    cancel();
    hangUp(socket);
    socket = sentSinceAsking = null;
    status.set(newStatus);
  }

  const wake = () => (status.get() === "lost" && !socket ? connect() : refresh());
  addEventListener("offline", () => socket && retry());
  addEventListener("online", wake);
  document.addEventListener("visibilitychange", () => document.hidden || wake());
  connect();
  return { state, status, write, refresh };
}
