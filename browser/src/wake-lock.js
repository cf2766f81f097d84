// Keeps the screen awake during a match, where the browser allows it.

/** @type {Promise<WakeLockSentinel | undefined> | undefined} */
let held;

/** @param {boolean} isWanted A browser ends the lock of a hidden page, so it is asked for again. */
export function keepAwake(isWanted) {
  if (isWanted && !document.hidden) {
    // A page on plain http has no wake lock, and a phone with a low battery refuses one.
    held ??= navigator.wakeLock?.request("screen").catch(() => undefined);
  } else {
    held?.then((lock) => lock?.release());
    held = undefined;
  }
}
