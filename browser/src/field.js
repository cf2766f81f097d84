// A real input over the picture's text field, for the caret, pasting, input methods and a phone's
// keyboard. The client's text is the one that counts, and the input follows it.

import { byId } from "./dom.js";

/**
 * @import { Shell } from "./shell.js"
 * @import { View } from "./types.js"
 */

export class Field {
  input = byId("field", HTMLInputElement);
  isComposing = false;

  /** @param {Shell} shell */
  constructor(shell) {
    this.shell = shell;
    this.input.addEventListener("input", () => this.report());
    this.input.addEventListener("focus", () => this.input.select());
    this.input.addEventListener("compositionstart", () => (this.isComposing = true));
    this.input.addEventListener("compositionend", () => {
      this.isComposing = false;
      this.report();
    });
  }

  report() {
    const { shell } = this;
    shell.send({ edited: this.input.value });
    shell.frame(false);
    if (shell.view) this.show(shell.view);
  }

  /** @param {View} view */
  show({ field }) {
    const { input } = this;
    const isNew = input.hidden;
    input.hidden = !field;
    if (!field) return input.blur();
    const [area, text] = field;
    for (const [name, pixels] of Object.entries(area)) input.style.setProperty(`--${name}`, `${pixels}`);
    if (input.value !== text && !this.isComposing) input.value = text;
    // A phone's keyboard would cover the screen, so it waits for a tap.
    if (isNew && this.shell.device !== "touch") this.focus();
  }

  hasFocus() {
    return document.activeElement === this.input;
  }

  focus() {
    this.input.focus();
  }
}
