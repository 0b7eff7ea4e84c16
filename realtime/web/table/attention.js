// Calling a player to their turn, and keeping the screen on until it comes.

import { notification, sound, staysAwake, vibration } from "../state/preferences.js";
import { useEffect } from "../ui/html.js";

const CHIME_HERTZ = [660, 880];
const NOTE_SECONDS = 0.12;
const BUZZ_MS = [60, 60, 60];
// A move that was chosen in advance is made within this time, and needs no call.
const GRACE_MS = 100;
const GESTURES = ["click", "keydown"];

let audio;

/** A browser lets sound start only while it handles a tap or a key. */
function wakeAudio() {
  if (!sound.get()) return;
  audio ??= new AudioContext();
  audio.resume().catch(() => {});
}

export function chime() {
  if (!audio) return;
  for (const [index, frequency] of CHIME_HERTZ.entries()) {
    const start = audio.currentTime + index * NOTE_SECONDS;
    const end = start + 3 * NOTE_SECONDS;
    const [tone, volume] = [new OscillatorNode(audio, { frequency }), new GainNode(audio)];
    volume.gain.setValueAtTime(0.15, start).exponentialRampToValueAtTime(0.001, end);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(end);
  }
}

export const canVibrate = "vibrate" in navigator;
// Before the first tap a browser refuses, and logs an error.
export const buzz = () =>
  canVibrate && navigator.userActivation?.hasBeenActive && navigator.vibrate(BUZZ_MS);

export const canNotify = "Notification" in window && "serviceWorker" in navigator;
const notifier = () => navigator.serviceWorker.register("/app/notifier.js");

export async function allowNotifications() {
  if ((await Notification.requestPermission()) !== "granted")
    throw new Error("This browser blocks notifications. Allow them in its settings for this site.");
  await notifier();
}

/** Gives a function that takes the notification down. */
async function notify(body) {
  const worker = await notifier();
  const tag = location.href;
  await worker.showNotification("Your turn", { body, tag, data: tag, icon: "/app/icon.png" });
  return async () => (await worker.getNotifications({ tag })).forEach((shown) => shown.close());
}

/** A hook: calls the player once for each `turn`, in the ways that they have left on. */
export function useTurnCall(turn, tableTitle) {
  useEffect(() => {
    if (navigator.userActivation?.hasBeenActive) wakeAudio();
    GESTURES.forEach((type) => addEventListener(type, wakeAudio));
    return () => GESTURES.forEach((type) => removeEventListener(type, wakeAudio));
  }, []);
  useEffect(() => {
    if (turn === undefined) return;
    let notified;
    const timer = setTimeout(() => {
      if (sound.get() && audio?.state === "running") chime();
      if (vibration.get()) buzz();
      if (canNotify && notification.get() && !document.hasFocus())
        notified = notify(tableTitle).catch(() => {});
    }, GRACE_MS);
    return () => {
      clearTimeout(timer);
      notified?.then((takeDown) => takeDown?.());
    };
  }, [turn]);
}

export const canStayAwake = "wakeLock" in navigator;

export function useWakeLock(atTable) {
  const wanted = staysAwake.use() && atTable && canStayAwake;
  useEffect(() => {
    if (!wanted) return;
    let lock;
    // The browser lets go when the tab is hidden, and may refuse on a low battery.
    function hold() {
      if (!document.hidden) lock = navigator.wakeLock.request("screen").catch(() => {});
    }
    hold();
    document.addEventListener("visibilitychange", hold);
    return () => {
      document.removeEventListener("visibilitychange", hold);
      lock?.then((held) => held?.release());
    };
  }, [wanted]);
}
