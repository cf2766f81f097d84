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

/**
 * The browser's number for each player's gamepad. A gamepad stays its player's while it is plugged
 * in, and a new one goes to the first player who has none.
 * @type {(number | undefined)[]}
 */
let players = [];

/** @param {Shell} shell */
export function pollGamepads(shell) {
  const pads = [...(navigator.getGamepads?.() ?? [])];
  players = players.map((number) => (number !== undefined && pads[number] ? number : undefined));
  for (const [number, pad] of pads.entries()) {
    if (pad && !players.includes(number)) players[[...players, undefined].indexOf(undefined)] = number;
  }
  for (const [index, number] of players.entries()) {
    // One that was unplugged lets go of everything.
    const { axes = [], buttons = [] } = pads[number ?? -1] ?? {};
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
