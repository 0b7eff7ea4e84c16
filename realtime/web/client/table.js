// One table, followed over a client's socket.

import { Emitter } from "./emitter.js";
import { TablesideError } from "./error.js";
import { readChange } from "./lean.js";

export class Table extends Emitter {
  view = null;
  ended = null;
  #link;
  #options;
  #handle = null;
  #shorthand;
  #answer = null;
  #hasAskedToObserve = false;

  /** `link` is this table's share of the socket: see tables.js. */
  constructor(id, options, link) {
    super();
    this.id = id;
    this.#options = options;
    this.#link = link;
  }

  /** The decision that waits for this player, unless an answer is on its way. */
  get prompt() {
    return (!this.#answer && !this.ended && this.view?.prompt) || null;
  }

  async act(action, turn = this.prompt?.turn) {
    if (!this.prompt || turn !== this.prompt.turn) {
      throw new TablesideError({ code: "STALE_TURN", error: "No such decision is waiting." });
    }
    // The server knows the legal actions, so one that needs no filling in goes by its place.
    const place = this.prompt.legal.indexOf(action);
    const choice = place < 0 || "min" in action || "choose" in action ? action : place;
    return new Promise((resolve, reject) => {
      this.#answer = { turn, choice, resolve, reject };
      this.#sendAnswer();
    });
  }

  until(test = () => true) {
    return new Promise((resolve, reject) => {
      const look = () => {
        if (this.view && test(this.view)) resolve(this.view);
        else if (this.ended) reject(this.ended.error ?? endedError(this.ended));
        else return;
        for (const stop of stops) stop();
      };
      const stops = ["change", "refused", "end"].map((type) => this.on(type, look));
      look();
    });
  }

  async *prompts() {
    let given;
    const isNew = () => this.prompt && this.prompt.turn !== given;
    const isOver = () => this.ended || this.view.table.finished;
    const stop = this.on("refused", () => (given = undefined));
    try {
      for (;;) {
        await this.until(() => isOver() || isNew());
        if (isOver()) return;
        if (!isNew()) continue;
        given = this.prompt.turn;
        yield this.prompt;
      }
    } finally {
      stop();
    }
  }

  say(text, id) {
    this.#send("CHAT", { text, id });
  }

  ready() {
    this.#send("READY");
  }

  close() {
    if (this.ended) return;
    this.#send("LEAVE");
    this.end({ reason: "closed" });
  }

  // The rest is for tables.js.

  join() {
    const { paced, since } = this.#options;
    this.#handle = null;
    this.#send("JOIN", { lean: true, paced, since: this.view?.seq ?? since });
  }

  takeSnapshot({ view, missed = [], handle, shorthand }) {
    // An answer sent by this handle is sure of a reply. Any other may be lost, and is still wanted.
    const mayBeLost = this.#answer && handle !== this.#handle;
    this.#handle = handle;
    this.#shorthand = shorthand;
    if (mayBeLost && this.#answer.turn === view.prompt?.turn) this.#sendAnswer();
    this.#show(view, missed, true);
  }

  takeChange(message) {
    const { view, events } = readChange(this.view, message, this.#shorthand);
    this.#show(view, events, false);
  }

  takeDenial(why) {
    const isStranger = why.reason === "not_seated_or_observing" && !this.view;
    if (!isStranger || !this.#options.observe || this.#hasAskedToObserve) return this.end(why);
    this.#hasAskedToObserve = true;
    this.#link.arrive().then(
      () => this.ended || this.join(),
      (error) => this.end({ reason: why.reason, error }),
    );
  }

  takeRefusal(refusal, turn = refusal.turn) {
    const error = new TablesideError(refusal);
    if (turn === undefined) return this.emit("error", error);
    // Otherwise the decision was closed, by a time-out, before the answer got there.
    if (turn !== this.#answer?.turn) return;
    this.#takeAnswer().reject(error);
    this.emit("refused", error);
  }

  end(why) {
    if (this.ended) return;
    this.ended = why;
    this.#link.forget();
    this.#takeAnswer()?.resolve();
    this.emit("end", why);
  }

  #show(view, events, snapshot) {
    const before = this.view;
    this.view = view;
    if (this.#answer && this.#answer.turn !== view.prompt?.turn) this.#takeAnswer().resolve();
    this.emit("change", { view, before, events, snapshot });
  }

  #sendAnswer() {
    const { turn, choice } = this.#answer;
    if (this.#handle !== null) this.#link.answer([this.#handle, turn, choice]);
  }

  #takeAnswer() {
    const answer = this.#answer;
    this.#answer = null;
    this.#link.answered();
    return answer;
  }

  #send(type, payload) {
    this.#link.send({ type, payload: { tableId: this.id, ...payload } });
  }
}

const endedError = ({ reason }) =>
  new TablesideError({
    code: reason.toUpperCase(),
    error: `The table cannot be followed: ${reason.replaceAll("_", " ")}.`,
  });
