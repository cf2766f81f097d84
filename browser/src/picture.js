// The client's picture, as large as fits and with even pixels.

import { byId } from "./dom.js";

/** @import { Point } from "./types.js" */

const WIDTH = 640;
const HEIGHT = 360;
/** From this scale on, nobody sees that some pixels are one dot wider than others. */
const FINE_SCALE = 3;

/** @param {HTMLCanvasElement} canvas */
function contextOf(canvas) {
  const context = canvas.getContext("2d", { alpha: false });
  if (!context) throw new Error("this browser draws no canvas");
  return context;
}

export class Picture {
  frame = byId("frame", HTMLElement);
  canvas = byId("picture", HTMLCanvasElement);
  shown = contextOf(this.canvas);
  original = contextOf(Object.assign(document.createElement("canvas"), { width: WIDTH, height: HEIGHT }));
  hasIntegerScaling = false;

  /** @param {() => void} redraw A canvas is blank after a change of size. */
  constructor(redraw) {
    this.redraw = redraw;
    new ResizeObserver(() => this.fit()).observe(this.frame);
  }

  /** @param {boolean} isOn */
  setIntegerScaling(isOn) {
    if (isOn === this.hasIntegerScaling) return;
    this.hasIntegerScaling = isOn;
    this.fit();
  }

  /** At a small, odd scale, the picture is enlarged to the next whole one and shrunk smoothly. */
  fit() {
    const { canvas, frame } = this;
    const room = Math.min(frame.clientWidth / WIDTH, frame.clientHeight / HEIGHT) * devicePixelRatio;
    const scale = this.hasIntegerScaling && room >= 1 ? Math.floor(room) : room;
    const isSharp = Number.isInteger(scale) || scale >= FINE_SCALE;
    const factor = isSharp ? 1 : Math.ceil(scale);
    if (canvas.width !== WIDTH * factor) [canvas.width, canvas.height] = [WIDTH * factor, HEIGHT * factor];
    canvas.classList.toggle("sharp", isSharp);
    document.body.style.setProperty("--pixel", `${scale / devicePixelRatio}px`);
    const { left, top } = canvas.getBoundingClientRect();
    document.body.style.setProperty("--picture-left", `${left}px`);
    document.body.style.setProperty("--picture-top", `${top}px`);
    this.redraw();
  }

  /** @param {Uint8Array<ArrayBuffer>} rgba */
  paint({ buffer, byteOffset, length }) {
    const image = new ImageData(new Uint8ClampedArray(buffer, byteOffset, length), WIDTH);
    const { width, height } = this.canvas;
    if (width === WIDTH) return this.shown.putImageData(image, 0, 0);
    this.original.putImageData(image, 0, 0);
    this.shown.imageSmoothingEnabled = false;
    this.shown.drawImage(this.original.canvas, 0, 0, width, height);
  }

  /** The canvas that has the last frame at its own size. */
  unscaled() {
    return this.canvas.width === WIDTH ? this.canvas : this.original.canvas;
  }

  /**
   * The picture's pixel under a pointer.
   * @param {PointerEvent} event
   * @returns {Point}
   */
  pixelAt({ clientX, clientY }) {
    const box = this.canvas.getBoundingClientRect();
    const scale = box.width / WIDTH;
    return [Math.floor((clientX - box.left) / scale), Math.floor((clientY - box.top) / scale)];
  }
}
