// How values are written for people.

export const number = (value) => value.toLocaleString("en").replace("-", "−");
export const signed = (value) => (value > 0 ? "+" : "") + number(value);
export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;

export const date = (instant) => new Date(instant).toLocaleDateString([], { dateStyle: "medium" });

export const inSeries = (items) => new Intl.ListFormat("en-GB").format(items);

/** "turnTimeSec" and "CARD_PLAYED" become "Turn time sec" and "Card played". */
export function label(name) {
  const words = String(name)
    .replace(/([a-z\d])([A-Z])/g, "$1 $2")
    .replace(/[_-]/g, " ")
    .toLowerCase();
  return words.charAt(0).toUpperCase() + words.slice(1);
}

export const seatLabel = (seat) => (typeof seat === "number" ? `Seat ${seat + 1}` : label(seat));

/** Any other bot is somebody's program, and has a name, a profile and a clock as a person does. */
export const isServersBot = (occupant) => Boolean(occupant?.playerId.startsWith("bot:"));

export const isKeyedBot = (occupant) => Boolean(occupant?.isBot) && !isServersBot(occupant);

/** For where a long name is cut short, and so the mark at its end is shown apart. */
export const withoutBotMark = (username) => username.replace(" (bot)", "");

/** The server's bots share a username, so a seat, or the number in an id, tells them apart. */
export function playerLabel(seat, occupant) {
  if (!isServersBot(occupant)) return occupant?.username ?? seatLabel(seat);
  if (typeof seat !== "number") return `${label(seat)} bot`;
  return `Bot ${Number(occupant.playerId.split(":")[1]) + 1}`;
}

export const tableTitle = ({ name, gameType }) => name ?? `${label(gameType)} table`;

/** The few settings that decide whether somebody wants to sit down. */
export function terms({ smallBlind, bigBlind, minBuyIn, scoreTarget, ...rest }) {
  const timed = rest.turnTimeSec && rest.turnTimerEnabled !== false;
  return [
    bigBlind && `blinds ${number(smallBlind)}/${number(bigBlind)}`,
    rest.ante && `ante ${number(rest.ante)}`,
    scoreTarget && minBuyIn && `stake ${number(minBuyIn)}`,
    rest.rakePercent && rest.rakeCap && `rake ${rest.rakePercent}%`,
    timed && `${number(rest.turnTimeSec)}\u00a0s a turn`,
  ].filter(Boolean);
}
