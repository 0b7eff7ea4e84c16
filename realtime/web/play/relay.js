// The socket to a lobby: opening it, testing it while it is quiet, and opening it again.

import { hangUp, oneTimer, retryDelay } from "../client/redial.js";
import { session, sessionHeaders } from "../net/api.js";
import { store } from "../state/store.js";

const QUIET_MS = 20_000;
const SLOW_MS = 3_000;
const ANSWER_MS = 20_000;
const FORBIDDEN = 403;
const GONE = 410;
const MOVED_TO_ANOTHER_DEVICE = 4001;
const ENDED = 4002;

/**
 * `status` is "connecting", "open", "lost", "expired", "ended", "moved" or "shut out", and then
 * `refusal` says why. `slow` is whether an answer is overdue. `link` is a token from another
 * device. `isWaiting()` says if a move is unanswered.
 */
export function connectRelay({ lobby, player, link }, { onMessage, onOpen, onDrop, isWaiting }) {
  const status = store("connecting");
  const slow = store(false);
  const refusal = store(null);
  const { after, cancel } = oneTimer();
  let socket = null;
  let failures = 0;
  let saidExpired = false;
  let asking = false;

  /** A dead network closes nothing, so silence is the only sign of one. */
  function awaitAnswer() {
    if (asking) return;
    asking = true;
    after(SLOW_MS, () => {
      slow.set(true);
      after(ANSWER_MS - SLOW_MS, retry);
    });
  }

  function send(message) {
    if (status.get() !== "open") return;
    socket.send(JSON.stringify(message));
    awaitAnswer();
  }

  const ping = () => send({ type: "ping" });

  function receive(message) {
    const first = message.type === "sync" && status.get() !== "open";
    asking = false;
    slow.set(false);
    after(QUIET_MS, ping);
    onMessage(message);
    if (isWaiting()) awaitAnswer();
    if (!first) return;
    failures = 0;
    saidExpired = false;
    link = null;
    status.set("open");
    onOpen();
  }

  function connect() {
    const query = new URLSearchParams({ lobby, player, protocol: "moves", ...(link && { link }) });
    if (session.get()?.sessionId) query.set("sessionId", session.get().sessionId);
    socket = new WebSocket(`${location.origin.replace("http", "ws")}/ws?${query}`);
    socket.onmessage = ({ data }) => receive(JSON.parse(data));
    socket.onclose = ({ code }) => {
      if (code === MOVED_TO_ANOTHER_DEVICE) drop("moved");
      else if (code === ENDED) drop("ended");
      else if (status.get() === "open") retry();
      else refused();
    };
    after(ANSWER_MS, retry);
  }

  /**
   * A browser hides why a socket was refused, so ask the API. A table in use outlives its
   * expiry, so that answer counts only if the next socket is refused too.
   */
  async function refused() {
    if (saidExpired) return drop("expired");
    retry();
    const asked = fetch(`/v1/lobbies/${lobby}/scenario`, { headers: sessionHeaders() });
    const reply = await asked.catch(() => null);
    if (reply?.status === FORBIDDEN && status.get() !== "open") {
      const { error, message } = await reply.json();
      refusal.set({ code: error.toUpperCase(), message });
      return drop("shut out");
    }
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
    socket = null;
    slow.set(false);
    status.set(newStatus);
    onDrop(newStatus);
  }

  const wake = () => (status.get() === "lost" && !socket ? connect() : ping());
  addEventListener("offline", () => socket && retry());
  addEventListener("online", wake);
  document.addEventListener("visibilitychange", () => document.hidden || wake());
  connect();
  return { status, refusal, slow, send };
}
