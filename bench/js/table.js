// One table's bots. They know nothing of the server, so every server gets the same treatment.

const BID = 6;

export function choose(legal) {
  if (legal[0].type === "bid") return legal.find((action) => action.bid === BID);
  return legal[Math.floor(Math.random() * legal.length)];
}

export class Table {
  /** When each move that has not been sent was due. */
  owed = [];
  /** Flat out, a move is due as soon as it can be made. */
  eager = false;
  /** Its server is about to be killed. */
  expectsDrop = false;
  /** If set, the table plays one game and then calls this. */
  afterGame = null;
  #open;
  #tally;
  #link = null;
  #prompt = null;
  #flight = null;
  #over = false;
  #restarted = false;

  constructor(open, tally) {
    this.#open = open;
    this.#tally = tally;
  }

  get resting() {
    return this.#prompt !== null && this.#flight === null && this.owed.length === 0;
  }

  async start(options) {
    // What a finished game's sockets say, as they close, is of no interest.
    let current = true;
    const whileCurrent =
      (handler) =>
      (...args) =>
        current && handler(...args);
    const link = await this.#open(
      {
        prompted: (seat, legal) => {
          this.#prompt = { seat, legal };
          this.advance();
        },
        sawMove: () => this.#sawMove(),
        gameEnded: whileCurrent(() => {
          this.#over = true;
          this.advance();
        }),
        refused: (why) => fail(`A legal move was refused: ${why}`),
        dropped: whileCurrent((why) => this.expectsDrop || fail(`A socket was lost: ${why}`)),
      },
      options,
    );
    const replace = () => {
      current = false;
      link.close();
      if (this.afterGame) this.afterGame();
      else this.start({ ...options, stored: undefined });
    };
    this.#link = { ...link, replace };
    this.advance();
  }

  /** Come back to the same seats, on a server that has restarted. */
  async reconnect(url) {
    const link = this.#link;
    this.#link = this.#prompt = this.#flight = null;
    this.expectsDrop = false;
    this.#restarted = true;
    await link.connect(url);
    this.#link = link;
    this.advance();
  }

  advance() {
    const link = this.#link;
    if (link === null || this.#flight !== null) return;
    if (this.#over) {
      this.#link = null;
      this.#over = false;
      this.#tally.games++;
      link.replace();
    } else if (this.#prompt !== null && (this.eager || this.owed.length > 0)) {
      const { seat, legal } = this.#prompt;
      const due = this.owed.shift() ?? performance.now();
      this.#prompt = null;
      this.#flight = { due, unseenBy: link.seats.length };
      link.seats[seat].send(choose(legal));
    }
  }

  #sawMove() {
    if (this.#flight === null) {
      // If coming back takes over a minute, Tableside's bots stand in meanwhile.
      return this.#restarted || fail("A move arrived that the driver did not make.");
    }
    if (--this.#flight.unseenBy > 0) return;
    this.#tally.record(performance.now() - this.#flight.due);
    this.#flight = null;
    this.advance();
  }
}

function fail(why) {
  console.error(why);
  process.exit(1);
}
