/** A seat's name, such as "north", or its number from 0. */
export type Seat = string | number;

/** Who a client is. Keep it to be the same player next time, and keep it secret. */
export type Session = { playerId: string; username?: string; isGuest?: boolean } & (
  | { sessionId: string }
  | { token: string }
);

export interface Action {
  type: string;
  [field: string]: unknown;
}

/** Send it back as it is, unless it has a range or a choice to fill in. */
export interface LegalAction extends Action {
  /** In place of these, send `amount`. */
  min?: number;
  max?: number;
  /** In place of these, send `cards`: that many items of `from`. */
  choose?: number;
  from?: unknown[];
}

export interface Prompt {
  turn: number;
  legal: [LegalAction, ...LegalAction[]];
  deadline: string | null;
}

export interface TableEvent {
  type: string;
  payload: Record<string, unknown>;
}

export interface Person {
  playerId: string;
  username: string;
}

type BySeat<Value> = Record<string, Value> | Value[];

/** What every table adds to its game's view. */
export interface Frame {
  tableId: string;
  gameType: string;
  name: string | null;
  seq: number;
  mySeat: Seat | null;
  isHost: boolean;
  hostSeat: Seat | null;
  observers: Person[];
  prompt?: Prompt;
  /** In every view but a player's in play. */
  seats?: BySeat<(Person & { isBot: boolean }) | null>;
  /** In a player's view in play. */
  playerNames?: BySeat<(Person & { isBot: boolean }) | null>;
  table: {
    status: "waiting" | "playing" | "active";
    finished: boolean;
    winners: Seat[] | null;
    hostPlayerId: string;
    settings: Record<string, unknown>;
    hands: number;
    away: Seat[];
    toAct: { seat: Seat; deadline: string | null }[];
    [field: string]: unknown;
  };
}

/** A view never changes: each change brings a new one. A waiting table has no game's fields. */
export type View<Game = Record<string, unknown>> = Frame & Partial<Game>;

export interface Change<Game = Record<string, unknown>> {
  view: View<Game>;
  before: View<Game> | null;
  events: TableEvent[];
  /** The first view, or the first on a new socket. `events` are then those that were missed. */
  snapshot: boolean;
}

export interface Ended {
  reason:
    | "closed"
    | "signed_out"
    | "left"
    | "kicked"
    | "ended"
    | "set_aside"
    | "not_at_table"
    | "table_not_found"
    | "not_seated_or_observing"
    | "error";
  ending?: { cause: "host" | "operator" | "idle" | "last_player_left"; by: Person | null } | null;
  /** Why observing was refused. */
  error?: TablesideError;
}

export class TablesideError extends Error {
  private constructor();
  /** An UPPER_CASE name. It is UNREACHABLE if no answer came. */
  readonly code: string;
  /** Of the HTTP answer, or 0 if there was none. */
  readonly status: number;
  readonly issues: { path: (string | number)[]; message: string; code: string }[];
  /** Whether the same request would get the same refusal. */
  readonly final: boolean;
}

export interface Table<Game = Record<string, unknown>> {
  readonly id: string;
  /** Null until the first has come. */
  readonly view: View<Game> | null;
  /** The decision that waits for this player, unless an answer is on its way. */
  readonly prompt: Prompt | null;
  /** Why the table is no longer followed. */
  readonly ended: Ended | null;

  /** Each of these gives a function that removes the listener. */
  on(type: "change", listener: (change: Change<Game>) => void): () => void;
  on(type: "end", listener: (why: Ended) => void): () => void;
  /** "refused" is of an action, and "error" of anything else, such as a chat line. */
  on(type: "refused" | "error", listener: (error: TablesideError) => void): () => void;

  /** Each decision in turn, until the game is finished or the table has ended. */
  prompts(): AsyncGenerator<Prompt, void>;
  /** The first view that passes the test. It rejects if the table ends first. */
  until(test?: (view: View<Game>) => unknown): Promise<View<Game>>;
  /**
   * Answers the prompt, through any reconnection. It resolves when the decision is closed, and
   * rejects if the action is refused. With `turn`, it answers that decision or none.
   */
  act(action: Action, turn?: number): Promise<void>;
  /** A line of chat, which is dropped if the socket is not open. `id` comes back in its event. */
  say(text: string, id?: string): void;
  /** With `paced`: this player has seen the result, so the next hand may be dealt. */
  ready(): void;
  /** Stops following. The seat is kept. */
  close(): void;
}

export interface ClientOptions {
  session?: Session | null;
  /** For Node 20, the class of the "ws" package. */
  WebSocket?: new (url: string) => unknown;
}

/** With the same `key`, a request that is made again is carried out once. */
interface Repeatable {
  key?: string;
}

export interface TableOptions extends Repeatable {
  tableId?: string;
  name?: string;
  visibility?: "public" | "friends-only" | "private";
  joinPolicy?: "open" | "friends-only" | "invite-only";
  spectating?: boolean;
  settings?: Record<string, unknown>;
}

export interface FollowOptions {
  /** Become an observer, if not yet at the table. */
  observe?: boolean;
  /** With chips, the next deal waits a while for `ready()`. */
  paced?: boolean;
  /** The last `seq` seen, to be told the events after it. */
  since?: number;
}

/** `invitation` is the code of an invitation from the server's operator. */
export type SignInOptions = { invitation?: string };

export type Status = "idle" | "open" | "lost";

export class Client {
  constructor(url: string | { href: string }, options?: ClientOptions);
  readonly url: string;
  /** It becomes null when the server says that the session has ended. */
  session: Session | null;
  /** Of the socket. It is "lost" from a failure until the next success. */
  readonly status: Status;

  on(type: "status", listener: (status: Status) => void): () => void;
  /** The player is banned, or is not invited to a server that is closed. */
  on(type: "shutOut", listener: (error: TablesideError) => void): () => void;
  on(type: "session", listener: (session: Session | null) => void): () => void;
  /** A socket message by its type, such as INVITE_RECEIVED. */
  on<Payload = Record<string, unknown>>(
    type: Uppercase<string>,
    listener: (payload: Payload) => void,
  ): () => void;

  signInAsGuest(username?: string, options?: SignInOptions): Promise<Session>;
  signIn(credentials: { email: string; password: string }, options?: SignInOptions): Promise<Session>;
  signInWithToken(token: string, options?: SignInOptions): Promise<Session>;
  signOut(options?: { keepSeats?: boolean }): Promise<void>;

  /** Gives the table's id. The host takes the first seat, unless the game has chips. */
  createTable(gameType: string, options?: TableOptions): Promise<string>;
  sit(tableId: string, seat: Seat): Promise<void>;
  /** Takes a join link or its token, and gives the table's id. */
  sitByLink(link: string, seat: Seat): Promise<string>;
  /** Sits down with chips, or tops up. `token` is a join link's. */
  buyIn(
    tableId: string,
    chips: { amount: number; seat?: number; token?: string } & Repeatable,
  ): Promise<{ tableId: string; seat: number; stack: number }>;
  addBot(tableId: string, seat?: Seat, level?: string): Promise<void>;
  leave(
    tableId: string,
    terms?: { afterHand?: boolean; expect?: number },
  ): Promise<{ message: string; pending?: boolean }>;
  /** Opens the socket if need be. A table that is followed already is given again. */
  follow<Game = Record<string, unknown>>(tableId: string, options?: FollowOptions): Table<Game>;

  /** Any route, by its path after /api. */
  get<Answer = unknown>(path: string): Promise<Answer>;
  post<Answer = unknown>(
    path: string,
    body?: object,
    headers?: Record<string, string>,
  ): Promise<Answer>;
  delete<Answer = unknown>(path: string, body?: unknown): Promise<Answer>;
  /** Milliseconds by the server's clock, which sets every deadline. */
  serverNow(): number;

  /** Keeps a socket open whenever there is a session. */
  connect(): void;
  /** Any socket message. It is dropped unless `status` is "open". */
  send(type: string, payload?: object): void;
  /** Pings or dials now, for when a page wakes or the network is back. */
  checkConnection(): void;
  /** Gives this socket up for a new one. */
  reconnect(): void;
  /** Closes the socket and ends each `Table`. Seats and the session are kept. */
  close(): void;
}

export {};
