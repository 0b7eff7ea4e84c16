// Partnerships and their bids, as the viewer would say them.

const SEATS = ["north", "east", "south", "west"];
// The word joiner keeps a line from breaking after the dash.
export const TEAM_NAMES = { ns: "North–\u2060South", ew: "East–\u2060West" };

export const teamOf = (seat) => (SEATS.indexOf(seat) % 2 ? "ew" : "ns");
export const partnerOf = (seat) => SEATS[(SEATS.indexOf(seat) + 2) % 4];

/** Both teams, the viewer's first. */
export const teamsFor = ({ mySeat }) =>
  mySeat && teamOf(mySeat) === "ew" ? ["ew", "ns"] : ["ns", "ew"];

export function teamName({ mySeat }, team) {
  if (!mySeat) return TEAM_NAMES[team];
  return teamOf(mySeat) === team ? "Us" : "Them";
}

/** A team's two seats, in the order in which they bid. */
export function biddersOf({ dealerSeat }, team) {
  const first = SEATS.indexOf(dealerSeat) + 1;
  return SEATS.map((_, step) => SEATS[(first + step) % 4]).filter((seat) => teamOf(seat) === team);
}

/** A team's tricks, as `[those towards its bid, those of a failed nil that do not count]`. */
export function tricksOf({ tricksWon, bids }, team, { failedNilCounts }) {
  const tricks = [0, 0];
  for (const seat of SEATS.filter((one) => teamOf(one) === team)) {
    const counts = failedNilCounts || typeof bids[seat] !== "string";
    tricks[counts ? 0 : 1] += tricksWon[seat];
  }
  return tricks;
}

export const nilsOf = (bids, team) =>
  SEATS.filter((seat) => teamOf(seat) === team && typeof bids[seat] === "string").map((seat) =>
    bidWord(bids[seat]),
  );

export const bidWord = (bid) => String(bid).replace("_", " ");

export function lineUp({ seats, name }) {
  if (seats.some(({ occupant }) => !occupant)) return "Partners sit opposite each other.";
  const [north, east, south, west] = SEATS.map(name);
  return `${north} and ${south} play against ${east} and ${west}.`;
}
