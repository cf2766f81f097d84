// Plays the client's mixer as a chain of short buffers. A page on plain http has no AudioWorklet.

/** @import { Page } from "arcade-client" */

const RATE = 48000;
const FRAMES = 2048;
/** How much sound is queued. A hidden tab is fed less often. */
const AHEAD_SECONDS = 0.05;
const HIDDEN_AHEAD_SECONDS = 0.3;
/** Lets the first buffer after a silence start whole. */
const LEAD_SECONDS = 0.02;

export class Speaker {
  /** @type {AudioContext | undefined} */
  context;
  samples = new Float32Array(2 * FRAMES);
  /** The frame at which the queue ends. */
  end = 0;

  constructor() {
    for (const gesture of ["keydown", "pointerup"]) addEventListener(gesture, () => this.wake(), true);
  }

  /** A browser allows sound only after a gesture, and a phone stops it for a call. */
  wake() {
    if (typeof AudioContext !== "function") return;
    this.context ??= new AudioContext({ sampleRate: RATE });
    // With no sound device, the game is silent.
    if (!this.isAudible()) this.context.resume().catch(() => {});
  }

  isAudible() {
    return this.context?.state === "running";
  }

  /** @param {Page} page */
  feed(page) {
    const { context, samples } = this;
    if (!context || !this.isAudible()) return;
    const now = context.currentTime;
    const ahead = document.hidden ? HIDDEN_AHEAD_SECONDS : AHEAD_SECONDS;
    while (this.end < (now + ahead) * RATE && page.listen(samples)) {
      if (this.end < now * RATE) this.end = Math.ceil((now + LEAD_SECONDS) * RATE);
      const buffer = context.createBuffer(2, FRAMES, RATE);
      for (const side of [0, 1]) {
        const channel = buffer.getChannelData(side);
        for (let frame = 0; frame < FRAMES; frame++) channel[frame] = samples[2 * frame + side];
      }
      const source = new AudioBufferSourceNode(context, { buffer });
      source.connect(context.destination);
      source.start(this.end / RATE);
      this.end += FRAMES;
    }
  }
}
