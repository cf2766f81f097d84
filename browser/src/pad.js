// The game's buttons on a touch screen.

import { byId, make } from "./dom.js";

/**
 * @import { Shell } from "./shell.js"
 * @import { View } from "./types.js"
 */

/**
 * @param {Shell} shell
 * @param {View} view
 * @param {View | undefined} before
 */
export function showPad(shell, { buttons, steering }, before) {
  document.body.dataset.steering = steering ?? "none";
  // A finger may be on a button that stays.
  if (String(buttons) === String(before?.buttons)) return;
  const parent = byId("buttons", HTMLElement);
  parent.textContent = "";
  parent.append(...buttons.map((label, index) => gameButton(shell, label, index)));
}

/**
 * It is held for as long as a finger is on it, whatever other fingers do.
 * @param {Shell} shell
 * @param {string} label
 * @param {number} index
 */
function gameButton(shell, label, index) {
  const element = make("button", label);
  const hold = (/** @type {boolean} */ isDown) => () => {
    element.classList.toggle("held", isDown);
    shell.send({ button: [0, index, isDown] });
  };
  element.onpointerdown = hold(true);
  element.onpointerup = element.onpointercancel = hold(false);
  element.oncontextmenu = () => false;
  return element;
}
