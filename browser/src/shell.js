// Runs the client, and is its host: `client/src/browser/host.rs` lists what it may ask for.
// The client calls these methods while it runs, so none of them may call it back at once.

import { Page } from "arcade-client";

import { Connection } from "./connection.js";
import { Content } from "./content.js";
import { Field } from "./field.js";
import { pollGamepads } from "./gamepads.js";
import { keep } from "./key-cookie.js";
import { followKeys } from "./keys.js";
import { showPad } from "./pad.js";
import { Picture } from "./picture.js";
import { followPointers } from "./pointers.js";
import { share } from "./share.js";
import { Speaker } from "./speaker.js";
import { keepAwake } from "./wake-lock.js";

/** @import { Device, Input, View } from "./types.js" */

/** How often a picture that stands still is drawn, for its caret and its clocks. */
const IDLE_MS = 250;
/** After this long with no frame from the browser, the heartbeat moves the client on. */
const STALL_MS = 50;
const FONT_RETRY_MS = 5000;
/** Whether the content is on show, as in `play.css`. */
const UPRIGHT = matchMedia("(orientation: portrait)");

export class Shell {
  /** @type {View | undefined} */
  view;
  /** Those that the content shows. @type {View["blocks"] | undefined} */
  blocks;
  /** @type {Device | undefined} */
  device;
  picture = new Picture(() => requestAnimationFrame(() => this.frame(true)));
  speaker = new Speaker();
  field = new Field(this);
  content = new Content(this);
  needsDrawing = true;
  hasCrashed = false;
  lastDrawn = 0;
  lastFrame = 0;

  /**
   * @param {URL} files
   * @param {(error: unknown) => void} onCrash
   */
  constructor(files, onCrash) {
    this.files = files;
    this.onCrash = onCrash;
    const name = location.pathname.replace(/.*\//, "");
    const link = name + location.search + location.hash;
    this.page = new Page(this, new URL(".", location.href).href, link, history.state);
  }

  run() {
    this.useDevice(matchMedia("(pointer: coarse)").matches ? "touch" : "keyboard");
    keep();
    followKeys(this);
    followPointers(this);
    // A level's link that is opened in this tab differs only after its `#`, and so loads nothing.
    addEventListener("hashchange", () => location.reload());
    addEventListener("focus", () => this.send({ focus: true }));
    addEventListener("blur", () => this.send({ focus: false }));
    const tellVisibility = () => {
      this.send({ hidden: document.hidden });
      keepAwake(this.view?.keepsAwake ?? false);
    };
    // A reload hides the page too, but runs no timer. It would else cost a pause as well as a drop.
    document.addEventListener("visibilitychange", () => setTimeout(tellVisibility));
    tellVisibility();
    document.addEventListener("fullscreenchange", () => {
      if (!document.fullscreenElement) this.call((page) => page.leaveFullscreen());
    });
    new Worker(new URL("heartbeat.js", this.files)).onmessage = () => this.keepUp();
    const animate = () => {
      pollGamepads(this);
      this.frame(this.needsDrawing || performance.now() - this.lastDrawn > IDLE_MS);
      requestAnimationFrame(animate);
    };
    animate();
  }

  /**
   * Calls the client, unless it has crashed, and has the picture drawn again.
   * @template T
   * @param {(page: Page, now: number) => T} action
   */
  call(action) {
    this.needsDrawing = true;
    try {
      return this.hasCrashed ? undefined : action(this.page, performance.now());
    } catch (error) {
      this.hasCrashed = true;
      this.onCrash(error);
      throw error;
    }
  }

  /** @param {Input} input */
  send(input) {
    this.call((page, now) => page.event(JSON.stringify(input), now));
  }

  /** @param {Device} device */
  useDevice(device) {
    if (device === this.device) return;
    this.device = document.body.dataset.device = device;
    this.send({ device });
  }

  /** @param {boolean} draws */
  frame(draws) {
    const isOwed = this.needsDrawing && !draws;
    this.call((page, now) => {
      this.needsDrawing = page.frame(now, draws) || isOwed;
      this.speaker.feed(page);
      this.lastFrame = now;
      if (draws) this.lastDrawn = now;
    });
    // Outside the call, since moving the focus sends the client an event.
    const { view } = this;
    if (view && view.blocks !== this.blocks) {
      this.content.show((this.blocks = view.blocks));
      this.field.show(view);
    }
    if (draws && UPRIGHT.matches) this.content.paint(this.picture.unscaled());
  }

  /** A hidden tab gets no frames, and must still answer its server. */
  keepUp() {
    if (performance.now() - this.lastFrame > STALL_MS) this.frame(false);
  }

  /** @param {Uint8Array<ArrayBuffer>} rgba */
  paint(rgba) {
    this.picture.paint(rgba);
  }

  /** @param {string} json */
  show(json) {
    const before = this.view;
    const view = (this.view = /** @type {View} */ (JSON.parse(json)));
    if (view.hasQuit) return location.replace(".");
    document.title = view.title;
    // The link that was opened stays until a match begins, so that a reload does not lose an invite.
    if (view.bookmark !== history.state) history.replaceState(view.bookmark, "", view.link);
    if (before && view.isFullscreen !== before.isFullscreen) this.setFullscreen(view.isFullscreen);
    this.picture.setIntegerScaling(view.hasIntegerScaling);
    keepAwake(view.keepsAwake);
    showPad(this, view, before);
  }

  canBeFullscreen() {
    return Boolean(document.fullscreenEnabled);
  }

  /** @param {boolean} isOn */
  async setFullscreen(isOn) {
    try {
      if (isOn) await document.documentElement.requestFullscreen();
      else if (document.fullscreenElement) await document.exitFullscreen();
    } catch {
      setTimeout(() => {
        this.call((page) => page.leaveFullscreen());
        this.call((page) => page.tell("This browser allows no fullscreen."));
      });
    }
  }

  isAudible() {
    return this.speaker.isAudible();
  }

  /**
   * @param {string} url
   * @param {string} hello
   */
  dial(url, hello) {
    return new Connection(url, hello, () => {
      this.needsDrawing = true;
      this.keepUp();
    });
  }

  /** @param {number} number */
  async fetchFont(number) {
    const text = await fetch(new URL(`font/${number}`, this.files))
      .then((answer) => (answer.ok ? answer.text() : undefined))
      .catch(() => undefined);
    if (text) this.call((page) => page.addFont(number, text));
    else setTimeout(() => this.fetchFont(number), FONT_RETRY_MS);
  }

  /** @param {string} link */
  async share(link) {
    const news = await share(link, this.device === "touch");
    if (news) this.call((page) => page.tell(news));
  }

  /** @param {string} url */
  visit(url) {
    location.assign(url);
  }

  /** @param {string} name */
  load(name) {
    return localStorage.getItem(name);
  }

  /**
   * @param {string} name
   * @param {string} text
   */
  store(name, text) {
    localStorage.setItem(name, text);
    keep();
  }
}
