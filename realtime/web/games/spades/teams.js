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

export const tricksOf = (tricksWon, team) =>
  SEATS.reduce((sum, seat) => sum + (teamOf(seat) === team ? tricksWon[seat] : 0), 0);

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
