// Finding and making elements.

/**
 * An element of `server/templates/play.html`.
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 */
export function byId(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no ${id}`);
  return found;
}

/**
 * A new element. A string among its children is text, never markup.
 * @param {keyof HTMLElementTagNameMap} tag
 * @param {(Node | string)[]} children
 */
export function make(tag, ...children) {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
}

/** @type {WeakMap<HTMLElement, string>} */
const filledWith = new WeakMap();

/**
 * Gives `parent` a child for each item. Equal items keep their children, which a finger may be on.
 * @template T
 * @param {HTMLElement} parent
 * @param {T[]} items
 * @param {(item: T, index: number) => HTMLElement} toChild
 */
export function fill(parent, items, toChild) {
  const json = JSON.stringify(items);
  if (filledWith.get(parent) === json) return;
  filledWith.set(parent, json);
  parent.textContent = "";
  parent.append(...items.map(toChild));
}
