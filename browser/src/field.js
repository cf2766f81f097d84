// A real input for the screen's text field, for the caret, pasting, input methods and a phone's
// keyboard. The client's text is the one that counts, and the input follows it.

import { byId } from "./dom.js";

/**
 * @import { Shell } from "./shell.js"
 * @import { View } from "./types.js"
 */

export class Field {
  input = byId("field", HTMLInputElement);
  isComposing = false;
  wasShown = false;

  /** @param {Shell} shell */
  constructor(shell) {
    this.shell = shell;
    // The content puts it into the field's block.
    this.input.remove();
    this.input.hidden = false;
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
    shell.frame(true);
    if (shell.view) this.show(shell.view);
  }

  /** @param {View} view */
  show({ blocks }) {
    const { input } = this;
    const field = blocks.find((block) => block.role === "field");
    const isNew = !this.wasShown;
    this.wasShown = field !== undefined;
    if (!field) return;
    for (const [name, pixels] of Object.entries(field.area)) input.style.setProperty(`--${name}`, `${pixels}`);
    input.placeholder = field.example;
    if (input.value !== field.text && !this.isComposing) input.value = field.text;
    // A phone's keyboard would cover the screen, so it waits for a tap.
    if (isNew && this.shell.device !== "touch") this.focus();
  }

  isShown() {
    return this.input.isConnected;
  }

  hasFocus() {
    return document.activeElement === this.input;
  }

  focus() {
    this.input.focus();
  }
}
