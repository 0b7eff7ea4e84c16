// The tabletops at which this browser has a place. A seat there belongs to no account.

import { savedStore } from "../state/store.js";
import { list } from "./json.js";

// How long a lobby that nobody provisioned outlasts its players.
const UNPROVISIONED_MS = 15 * 60_000;
const MOST_KEPT = 20;

const saved = savedStore("tableside.tabletop.places", []);
const current = (places) => list(places).filter((place) => place?.expiresAt > Date.now());
const allBut = (lobby) => current(saved.get()).filter((place) => place.lobby !== lobby);

/** A hook: a `{lobby, seat, expiresAt}` for each, the latest first. */
export const useMyTabletops = () => current(saved.use());

export const forgetTabletop = (lobby) => saved.set(allBut(lobby));

export function rememberTabletop(lobby, seat, expiresAt) {
  const place = { lobby, seat, expiresAt: expiresAt ?? Date.now() + UNPROVISIONED_MS };
  saved.set([place, ...allBut(lobby)].slice(0, MOST_KEPT));
}
