// Gamepads, which a browser lets a page poll. Firefox offers them only to a secure page.

/**
 * @import { Shell } from "./shell.js"
 * @import { Point } from "./types.js"
 */

/** The standard gamepad's buttons. */
const BUTTONS = 17;

/**
 * Each gamepad as it was last reported.
 * @type {Map<number, string>}
 */
const reported = new Map();

/** @param {Shell} shell */
export function pollGamepads(shell) {
  const pads = [...(navigator.getGamepads?.() ?? [])].filter((pad) => pad !== null);
  // One that was unplugged lets go of everything.
  for (let index = 0; index < Math.max(pads.length, reported.size); index++) {
    const { axes = [], buttons = [] } = pads[index] ?? {};
    // Tenths keep a trembling stick quiet.
    const stick = /** @type {Point} */ ([0, 1].map((axis) => 10 * Math.round(10 * (axes[axis] ?? 0))));
    const bits = buttons.slice(0, BUTTONS).reduce((all, { pressed }, bit) => all | (Number(pressed) << bit), 0);
    const gamepad = { index, stick, buttons: bits };
    if (reported.get(index) === JSON.stringify(gamepad)) continue;
    reported.set(index, JSON.stringify(gamepad));
    if (bits !== 0) shell.useDevice("gamepad");
    shell.send({ gamepad });
  }
}
