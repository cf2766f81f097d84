// The keyboard.

/** @import { Shell } from "./shell.js" */

/** The keys that a text field leaves to the screen around it. */
const BESIDE_FIELD = ["Enter", "Escape", "Tab", "ArrowUp", "ArrowDown"];
/** Reload, fullscreen and the developer's tools. */
const BROWSERS_OWN = ["F5", "F11", "F12"];

/** @param {Shell} shell */
export function followKeys(shell) {
  addEventListener("keydown", (event) => {
    const { code, key, shiftKey, repeat } = event;
    const isShortcut = (event.ctrlKey || event.metaKey || event.altKey) && !/^(Control|Alt)$/.test(key);
    if (isShortcut || event.isComposing || BROWSERS_OWN.includes(key)) return;
    // A phone's own keyboard does not end the use of touch.
    if (!shell.field.hasFocus()) shell.useDevice("keyboard");
    if (shell.view?.field && !BESIDE_FIELD.includes(key)) return shell.field.focus();
    if (shell.call((page, now) => page.press(code, key, shiftKey, repeat, now))) event.preventDefault();
  });
  addEventListener("keyup", ({ code, key }) => shell.call((page, now) => page.release(code, key, now)));
}
