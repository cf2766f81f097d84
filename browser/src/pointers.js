// The mouse, and fingers. In a match a finger steers wherever it lands, and elsewhere it points.

import { byId } from "./dom.js";

/**
 * @import { Shell } from "./shell.js"
 * @import { Point } from "./types.js"
 */

/** How far the wheel turns for one row, in pixels. */
const WHEEL_STEP = 50;
/** How far the stick's knob is drawn from its middle, at most. */
const STICK_REACH = 36;

/** @param {Shell} shell */
export function followPointers(shell) {
  const { picture } = shell;
  /** @type {Map<number, { side: number, origin: Point }>} */
  const fingers = new Map();
  /** @type {number | undefined} */
  let pointing;
  let turned = 0;

  /**
   * @param {PointerEvent} event
   * @param {boolean} isDown
   */
  function steer({ pointerId: id, clientX, clientY }, isDown) {
    const finger = fingers.get(id);
    if (!finger) return;
    /** @type {Point} */
    const at = [Math.round(clientX), Math.round(clientY)];
    shell.send({ finger: { id, side: finger.side, at: isDown ? at : null } });
    drawStick(isDown && shell.view?.steering !== "swipe", finger.origin, at);
    if (!isDown) fingers.delete(id);
  }

  addEventListener("pointerdown", (event) => {
    const isMouse = event.pointerType === "mouse";
    shell.useDevice(isMouse ? "keyboard" : "touch");
    if (event.target instanceof Element && event.target.closest("button, input")) return;
    if (isMouse) {
      if (event.button !== 0 || event.target !== picture.canvas) return;
      shell.send({ grab: picture.pixelAt(event) });
      shell.send({ click: picture.pixelAt(event) });
    } else if (shell.view?.steering) {
      const side = Number(event.clientX > innerWidth / 2);
      fingers.set(event.pointerId, { side, origin: [event.clientX, event.clientY] });
      steer(event, true);
    } else if (event.target === picture.canvas) {
      pointing = event.pointerId;
      shell.send({ grab: picture.pixelAt(event) });
      shell.send({ pointer: picture.pixelAt(event) });
    }
  });
  addEventListener("pointermove", (event) => {
    steer(event, true);
    if (event.pointerType === "mouse" || event.pointerId === pointing) {
      shell.send({ pointer: picture.pixelAt(event) });
      if (event.buttons === 1) shell.send({ drag: picture.pixelAt(event) });
    }
  });
  // A finger chooses as it lifts, so that it can first slide to the right row.
  addEventListener("pointerup", (event) => {
    steer(event, false);
    if (event.pointerId !== pointing) return;
    pointing = undefined;
    shell.send({ click: picture.pixelAt(event) });
  });
  addEventListener("pointercancel", (event) => steer(event, false));
  // The click that follows a touch would land on the next screen, and take the focus from its field.
  for (const type of ["touchend", "mousedown", "contextmenu"]) {
    picture.canvas.addEventListener(type, (event) => event.cancelable && event.preventDefault());
  }
  addEventListener("wheel", ({ deltaY, target }) => {
    if (target instanceof Element && target.closest("#sheet")) return;
    turned += deltaY;
    if (Math.abs(turned) < WHEEL_STEP) return;
    shell.send({ wheel: Math.sign(turned) });
    turned = 0;
  });
}

/**
 * @param {boolean} isShown
 * @param {Point} origin
 * @param {Point} at
 */
function drawStick(isShown, [left, top], [x, y]) {
  const stick = byId("stick", HTMLElement);
  const share = Math.min(1, STICK_REACH / Math.hypot(x - left, y - top));
  stick.classList.toggle("held", isShown);
  const lengths = { left, top, x: (x - left) * share, y: (y - top) * share };
  for (const [name, length] of Object.entries(lengths)) stick.style.setProperty(`--${name}`, `${length}px`);
}
