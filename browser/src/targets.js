// What a touch screen shows around the picture, large enough to read and to hit.

import { byId, fill, make } from "./dom.js";

/**
 * @import { Shell } from "./shell.js"
 * @import { Target, View } from "./types.js"
 */

/**
 * @param {Shell} shell
 * @param {View} view
 */
export function showTargets(shell, { targets, paragraphs, buttons, steering }) {
  const items = targets.filter(({ kind }) => kind !== "hint");
  const isInMenu = (/** @type {Target} */ hint) => items.some(({ label }) => label === hint.label.toUpperCase());
  const hints = targets.filter(({ kind }) => kind === "hint").map((hint) => ({ hint, isTwin: isInMenu(hint) }));
  fill(byId("hints", HTMLElement), hints, ({ hint, isTwin }) =>
    Object.assign(control(shell, hint), { className: isTwin ? "in-menu" : "" }),
  );
  fill(byId("items", HTMLElement), items, (item) => control(shell, item));
  fill(byId("words", HTMLElement), paragraphs, (text) => make("p", text));
  fill(byId("buttons", HTMLElement), buttons, (label, index) => gameButton(shell, label, index));
  document.body.dataset.steering = steering ?? "none";
}

/**
 * @param {Shell} shell
 * @param {Target} target
 */
function control(shell, target) {
  const button = (/** @type {string} */ text, /** @type {number} */ step) => {
    const element = make("button", text);
    element.onclick = () => shell.send({ tap: [target.label, step] });
    return element;
  };
  if (target.kind !== "setting") return button(target.label, 1);
  return make("div", make("span", target.label), button("<", -1), make("b", target.value), button(">", 1));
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
