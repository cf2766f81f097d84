// Loads the client, and says what is wrong when it cannot run.

import init from "arcade-client";

import { byId } from "./dom.js";
import { recall } from "./key-cookie.js";
import { Shell } from "./shell.js";

export { simulate } from "arcade-client";

const TOO_OLD =
  "This browser is too old for the arcade, or has WebAssembly switched off. " +
  "Open the link in a current Chrome, Edge, Firefox or Safari.";
const NO_DOWNLOAD = "The arcade could not be downloaded. Check your network, and reload the page.";
const CRASH = "The arcade has stopped on an error. Reload the page, and a match goes on.";

/** The folder of this build's files. */
const files = new URL(".", /** @type {HTMLScriptElement} */ (document.currentScript).src);

/** @param {string} message */
function stop(message) {
  byId("message", HTMLElement).textContent = message;
  document.body.dataset.state = "stopped";
}

async function start() {
  if (typeof WebAssembly !== "object" || typeof ResizeObserver !== "function") return stop(TOO_OLD);
  const isRecalled = recall().then(() => true, () => false);
  try {
    await init({ module_or_path: new URL("client.wasm", files) });
  } catch (error) {
    return stop(error instanceof WebAssembly.CompileError ? TOO_OLD : NO_DOWNLOAD);
  }
  if (!(await isRecalled)) return stop(NO_DOWNLOAD);
  document.body.dataset.state = "running";
  new Shell(files, (error) => stop(`${CRASH} (${error})`)).run();
}

start().catch((error) => stop(`The arcade cannot start here. (${error})`));
