// One socket, which notices when it has gone dead and comes back by itself.

import { hangUp, oneTimer, retryDelay } from "./redial.js";

const TOO_LARGE = 1009;
const SIGNED_OUT = 4001;
const SHUT_OUT = 4003;
const SHUT_OUT_RETRY_MS = 30_000;
const NEW_SESSION_MS = 2_000;
const PING_AFTER_MS = 10_000;
const SILENCE_MS = 8_000;
// These first retries most likely meet a restart. If everybody then asked why, the questions would
// cost the new server more than the sockets do.
const UNQUESTIONED_FAILURES = 7;

export class Connection {
  /** "idle", "open", or "lost" from a failure until the next success. */
  status = "idle";
  #owner;
  #timer = oneTimer();
  #socket = null;
  #dialling = false;
  #failures = 0;

  /** `owner` has `openSocket`, and hears `status`, `message`, `refused` and `signedOut`. */
  constructor(owner) {
    this.#owner = owner;
  }

  start() {
    if (this.#dialling) return;
    this.#dial();
    this.#dialling = true;
  }

  stop() {
    this.#dialling = false;
    this.#drop("idle");
  }

  /** Drops the message unless the socket is open. */
  send(message) {
    if (this.status === "open") this.#socket.send(JSON.stringify(message));
  }

  /** A dead network closes nothing, so only an unanswered ping shows it. */
  check = () => {
    if (this.status === "open") {
      this.send({ type: "PING" });
      this.#timer.after(SILENCE_MS, this.redial);
    } else if (this.#dialling && !this.#socket) this.#dial();
  };

  redial = () => {
    if (!this.#dialling) return;
    this.#drop("lost");
    // Whoever heard of the loss may have stopped us.
    if (this.#dialling) this.#timer.after(retryDelay(this.#failures++), this.#dial);
  };

  /** The server has shut this player out, which is not soon undone. */
  rest() {
    if (this.#dialling && !this.#socket) this.#timer.after(SHUT_OUT_RETRY_MS, this.#dial);
  }

  #dial = () => {
    const socket = (this.#socket = this.#owner.openSocket());
    this.#timer.after(SILENCE_MS, this.redial);
    socket.onopen = () => {
      this.#failures = 0;
      this.#timer.after(PING_AFTER_MS, this.check);
      this.#setStatus("open");
    };
    socket.onmessage = ({ data }) => {
      this.#timer.after(PING_AFTER_MS, this.check);
      this.#owner.message(JSON.parse(data));
    };
    socket.onclose = ({ code }) => this.#closed(code);
    // Node's own WebSocket may tell of a failure to connect with an error alone.
    socket.onerror = () => this.#socket === socket && this.status !== "open" && this.#closed();
  };

  #closed(code) {
    if (code === SIGNED_OUT) {
      this.stop();
      // Signing up ends a guest's session too, and the new one is then on its way.
      return this.#timer.after(NEW_SESSION_MS, this.#owner.signedOut);
    }
    const mayBeRestart = this.#failures > 0 && this.#failures <= UNQUESTIONED_FAILURES;
    if ((this.status !== "open" && !mayBeRestart) || code === SHUT_OUT) this.#owner.refused();
    if (code === TOO_LARGE) {
      const payload = { code: "BAD_MESSAGE", error: "The message is too large." };
      this.#owner.message({ type: "ERROR", payload });
    }
    this.redial();
  }

  #drop(status) {
    const socket = this.#socket;
    this.#socket = null;
    this.#timer.cancel();
    hangUp(socket);
    this.#setStatus(status);
  }

  #setStatus(status) {
    if (status === this.status) return;
    this.status = status;
    this.#owner.status(status);
  }
}
