// What each browser chooses for itself.

import { savedStore } from "./store.js";

export const sound = savedStore("tableside.sound", true);
export const vibration = savedStore("tableside.vibration", true);
export const notification = savedStore("tableside.notification", false);
export const staysAwake = savedStore("tableside.awake", true);
export const fourColours = savedStore("tableside.four-colours", false);

/** The settings of the last table that was made here, by game. */
export const lastSettings = savedStore("tableside.settings", {});

export const settingsToOffer = (gameType) =>
  lastSettings.get()[gameType] ?? (gameType === "spades" ? { rules: "standard" } : {});

export function applyDeckColours() {
  const apply = (on) => document.documentElement.classList.toggle("four-colours", on);
  apply(fourColours.get());
  fourColours.watch(apply);
}
