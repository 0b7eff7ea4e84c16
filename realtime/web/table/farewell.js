// Why somebody is no longer at a table.

import { count } from "../ui/words.js";
import { isMe } from "./standing.js";

const REASONS = {
  kicked: "The host has removed you from this table.",
  set_aside: "The server has paused this table after a fault. Its operator can bring it back.",
  error: "The server cannot show this table now. Try again later.",
  table_not_found: "The table has ended, or there was never one at this address.",
};

function whyEnded({ cause, by }) {
  const who = (role) => (by && isMe(by) ? "You" : by ? `${by.username}, ${role},` : "The host");
  switch (cause) {
    case "host":
      return `${who("the host")} ended the table.`;
    case "operator":
      return "The server’s operator ended the table.";
    case "idle":
      return "The table was closed, because nobody had used it for a long time.";
    default:
      return `The table ended when ${by ? by.username : "its last player"} left.`;
  }
}

/** Takes the payload of LEFT or JOIN_DENIED, and the player's `{chips, atStake}` if known. */
export function farewell({ reason, ending }, stakes, chipSource) {
  const why = ending ? whyEnded(ending) : (REASONS[reason] ?? "You have left this table.");
  const isPaid = stakes && (ending || (!stakes.atStake && reason !== "set_aside"));
  if (!isPaid) return why;
  const chips = count(stakes.chips + stakes.atStake, "chip");
  return `${why} ${chipSource === "table" ? `You finished with ${chips}.` : `${chips} went back to your wallet.`}`;
}
