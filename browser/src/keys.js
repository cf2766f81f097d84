// The keyboard.

/** @import { Shell } from "./shell.js" */

/** The keys that a text field leaves to the screen around it. */
const BESIDE_FIELD = ["Enter", "Escape", "ArrowUp", "ArrowDown"];
/** Reload, fullscreen and the developer's tools. */
const BROWSERS_OWN = ["F5", "F11", "F12"];
/** The button that Enter stands for in the picture. */
const SELECTED = ".selected, .selected > .next";
/** The `keyCode` of a key that an input method has taken. Safari's Enter that ends a word has only this. */
const TAKEN_BY_INPUT_METHOD = 229;

/** @param {Shell} shell */
export function followKeys(shell) {
  addEventListener("keydown", (event) => {
    const { code, key, shiftKey, repeat } = event;
    const isShortcut = (event.ctrlKey || event.metaKey || event.altKey) && !/^(Control|Alt)$/.test(key);
    const isComposing = event.isComposing || event.keyCode === TAKEN_BY_INPUT_METHOD;
    if (isShortcut || isComposing || BROWSERS_OWN.includes(key)) return;
    // A phone's own keyboard does not end the use of touch.
    if (!shell.field.hasFocus()) shell.useDevice("keyboard");
    if (!shell.view?.steering && isForThePage(event)) return;
    if (shell.field.isShown() && !BESIDE_FIELD.includes(key)) return shell.field.focus();
    if (shell.call((page, now) => page.press(code, key, shiftKey, repeat, now))) event.preventDefault();
  });
  addEventListener("keyup", ({ code, key }) => shell.call((page, now) => page.release(code, key, now)));
}

/**
 * Whether a key moves the focus, or presses a button that the screen's selection does not follow.
 * @param {KeyboardEvent} event
 */
function isForThePage({ key, target }) {
  const isOnButton = target instanceof Element && target.matches("button") && !target.matches(SELECTED);
  return key === "Tab" || key === "Shift" || (isOnButton && (key === "Enter" || key === " "));
}
