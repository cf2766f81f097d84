// What the screen says, as a page: for an upright phone, whose picture is too small to read, and for
// screen readers. `client/src/draw/content.rs` makes the blocks.

import { byId, make } from "./dom.js";

/**
 * @import { Shell } from "./shell.js"
 * @import { Block, Span } from "./types.js"
 * @typedef {{ block: Block, json: string, element: HTMLElement }} Shown
 */

/** @type {Record<Block["role"], keyof HTMLElementTagNameMap>} */
const TAGS = {
  heading: "h1", text: "p", status: "p", figure: "p", toast: "p", footer: "p",
  button: "button", tab: "button", hint: "button", setting: "div", field: "div",
};

export class Content {
  sheet = byId("sheet", HTMLElement);
  hints = byId("hints", HTMLElement);
  /** An element lasts as long as its block, since a finger or the focus may be on it. @type {Map<string, Shown>} */
  shown = new Map();

  /** @param {Shell} shell */
  constructor(shell) {
    this.shell = shell;
  }

  /** @param {Block[]} blocks */
  show(blocks) {
    const before = this.shown;
    this.shown = new Map();
    /** @type {Record<string, number>} */
    const counts = {};
    for (const block of blocks) {
      const kind = `${block.role} ${"id" in block ? block.id : ""}`;
      const key = `${kind} ${(counts[kind] = (counts[kind] ?? 0) + 1)}`;
      const [known, json] = [before.get(key), JSON.stringify(block)];
      const element = known?.element ?? this.create(block);
      if (known?.json !== json) update(element, block, known?.block);
      this.shown.set(key, { block, json, element });
    }
    const [old, now] = [[...before.values()], [...this.shown.values()]];
    arrange(this.sheet, now.filter(({ block }) => block.role !== "hint"));
    arrange(this.hints, now.filter(({ block }) => block.role === "hint"));

    const isNewPage = String(texts(old, "heading")) !== String(texts(now, "heading"));
    const oldRows = old.filter(({ block }) => block.role === "button");
    if (isNewPage || (oldRows.length > 0 && oldRows.every((row) => !row.element.isConnected))) this.sheet.scrollTop = 0;
    // News is not spoken again just because its seconds count down.
    const withoutNumbers = (/** @type {string} */ text) => text.replace(/\d+/g, "");
    const heard = texts(old, "heading", "status", "toast").map(withoutNumbers);
    const news = texts(now, "heading", "status", "toast").filter((text) => !heard.includes(withoutNumbers(text)));
    if (news.length > 0) byId("spoken", HTMLElement).textContent = news.join(". ");
    this.moveFocus(selected(old), now, isNewPage);
  }

  /**
   * A screen reader speaks what has the focus, so that follows the selection.
   * @param {HTMLElement | undefined} wasSelected
   * @param {Shown[]} now
   * @param {boolean} isNewPage
   */
  moveFocus(wasSelected, now, isNewPage) {
    const isTouch = this.shell.device === "touch";
    if (!isTouch && now.some(({ block }) => block.role === "field")) return;
    const row = isTouch ? undefined : selected(now);
    if (row && (row !== wasSelected || isNewPage)) {
      if (row.contains(document.activeElement)) return;
      /** @type {HTMLElement} */ (row.querySelector(".next") ?? row).focus();
    } else if (isNewPage) {
      this.sheet.querySelector("h1")?.focus({ preventScroll: true });
    }
  }

  /** @param {Block} block */
  create(block) {
    const element = make(TAGS[block.role], make("span"));
    element.className = block.role;
    if (block.role === "heading") element.tabIndex = -1;
    if (block.role === "field") element.append(this.shell.field.input);
    if (!("id" in block)) return element;
    /** @type {(button: HTMLElement, step: number) => HTMLElement} */
    const tap = (button, step) => Object.assign(button, { onclick: () => this.shell.send({ tap: [block.id, step] }) });
    element.addEventListener("focusin", () => {
      if (!element.classList.contains("selected") && "isSelected" in block) this.shell.send({ select: block.id });
    });
    if (block.role !== "setting") return tap(element, 1);
    element.setAttribute("role", "group");
    for (const [className, sign, step] of /** @type {const} */ ([["previous", "◀", -1], ["next", "▶", 1]])) {
      element.append(tap(Object.assign(make("button", sign), { className }), step));
    }
    return element;
  }

  /**
   * Copies each block's part of the picture.
   * @param {HTMLCanvasElement} picture
   */
  paint(picture) {
    for (const { block, element } of this.shown.values()) {
      if (block.picture) element.querySelector("canvas")?.getContext("2d")?.drawImage(picture, -block.picture.x, -block.picture.y);
    }
  }
}

/**
 * @param {HTMLElement} element
 * @param {Block} block
 * @param {Block | undefined} before
 */
function update(element, block, before) {
  const words = /** @type {HTMLElement} */ (element.querySelector("span"));
  if (JSON.stringify(block.lines) !== JSON.stringify(before?.lines)) {
    words.textContent = "";
    words.append(...block.lines.map((line) => make("span", ...line.flatMap((it) => [span(it), " "]))));
  }
  element.classList.toggle("selected", "isSelected" in block && block.isSelected);
  if (block.role === "tab") element.setAttribute("aria-pressed", String(block.isOpen));
  if (block.role === "hint") element.dataset.keys = block.keys;
  if (block.role === "field") element.lastElementChild?.setAttribute("aria-label", text(block));
  if (block.role === "setting") {
    const name = block.lines[0].map((it) => it.text).join(" ");
    element.querySelectorAll("button").forEach((it) => it.setAttribute("aria-label", `${name}: ${it.className}`));
  }
  element.querySelector("canvas")?.remove();
  if (!block.picture) return;
  const canvas = Object.assign(make("canvas"), { width: block.picture.w, height: block.picture.h });
  canvas.setAttribute("aria-hidden", "true");
  element.prepend(canvas);
}

/** @param {Span} it */
function span({ text, color, isLarge, isRight }) {
  // It keeps a nickname that runs from right to left from turning its neighbours round.
  const element = make("bdi", text);
  element.classList.toggle("large", isLarge);
  element.classList.toggle("right", isRight);
  if (color) element.style.setProperty("--color", `rgb(${color})`);
  return element;
}

/** @param {Block} block */
function text(block) {
  return block.lines.flat().map((it) => it.text).join(" ");
}

/**
 * @param {Shown[]} all
 * @param {Block["role"][]} roles
 */
function texts(all, ...roles) {
  return all.filter(({ block }) => roles.includes(block.role)).map(({ block }) => text(block));
}

/** @param {Shown[]} all */
function selected(all) {
  return all.find(({ block }) => "isSelected" in block && block.isSelected)?.element;
}

/**
 * Gives `parent` just these children. Moving an element takes the focus from it, so few are moved.
 * @param {HTMLElement} parent
 * @param {Shown[]} children
 */
function arrange(parent, children) {
  const wanted = new Set(children.map((it) => /** @type {Element} */ (it.element)));
  [...parent.children].filter((it) => !wanted.has(it)).forEach((it) => it.remove());
  children.forEach(({ element }, index) => {
    if (parent.children[index] !== element) parent.insertBefore(element, parent.children[index] ?? null);
  });
}
