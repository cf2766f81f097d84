// The way back to the player, where the storage is empty: after Safari has cleared it, or on a first
// visit to another node. `server/src/web/key_cookie.rs` puts a copy into a cookie, and reads it out.

const KEY = "arcade.key";
const SETTINGS = "arcade.settings";
/** What was last sent, so that the key does not cross the network at each visit. */
const SENT = "arcade.sent";
const KEY_LINE = /^arcade-key-1 [0-9a-f]{64}\n/;
const COPY_BYTES = 1536;
/** How long a node that does not answer holds a first visit up. */
const TIMEOUT_MS = 3000;
/** A cookie lasts 400 days, and is renewed after this long. */
const RENEWAL_MS = 30 * 24 * 60 * 60 * 1000;

/** The other nodes' front pages, as this one's server lists them. */
const nodes = (document.body.dataset.nodes ?? "").split(" ").filter(Boolean);

/**
 * @param {string} site
 * @param {"keep" | "recall"} action
 * @param {RequestInit} [options]
 */
function post(site, action, options) {
  const url = `${site}play/key/${document.body.dataset.arcade}/${action}`;
  return fetch(url, { method: "POST", credentials: "include", ...options });
}

/** False too where the storage is switched off, which the client itself tells of. */
function lacksKey() {
  try {
    return localStorage.getItem(KEY) === null;
  } catch {
    return false;
  }
}

/** @param {string} node */
async function askNode(node) {
  const answer = await post(node, "recall", { signal: AbortSignal.timeout(TIMEOUT_MS) });
  return answer.ok ? answer.text() : "";
}

/**
 * Fills an empty storage from the cookie here, or else from that of the first node that has one.
 * It fails if this server cannot tell just now, since a new key would replace the cookie's.
 */
export async function recall() {
  if (!lacksKey()) return;
  const own = await post("", "recall");
  if (own.status === 429 || own.status >= 500) throw new Error("the server is busy");
  let copy = own.ok ? await own.text() : "";
  const answers = copy ? [] : nodes.map((node) => askNode(node).catch(() => ""));
  for (const answer of answers) copy ||= await answer;
  const [key] = KEY_LINE.exec(copy) ?? [];
  // Another tab may have been quicker.
  if (!key || !lacksKey()) return;
  try {
    localStorage.setItem(KEY, key);
    localStorage.setItem(SETTINGS, copy.slice(key.length));
  } catch {
    // The storage is full, which the client tells of too.
  }
}

async function send() {
  const [key] = KEY_LINE.exec(localStorage.getItem(KEY) ?? "") ?? [];
  if (!key) return;
  const settings = localStorage.getItem(SETTINGS) ?? "{}";
  const fits = new Blob([key, settings]).size <= COPY_BYTES;
  const body = key + (fits ? settings : JSON.stringify({ nickname: JSON.parse(settings).nickname }));
  const sent = JSON.stringify([Math.floor(Date.now() / RENEWAL_MS), document.body.dataset.arcade, nodes, body]);
  if (localStorage.getItem(SENT) === sent) return;
  // The others get it too, for a day on which this node is down.
  const keepAt = (/** @type {string} */ site) =>
    post(site, "keep", { body, keepalive: true, signal: AbortSignal.timeout(TIMEOUT_MS) });
  const [own] = await Promise.allSettled(["", ...nodes].map(keepAt));
  if (own?.status === "fulfilled" && own.value.ok) localStorage.setItem(SENT, sent);
}

let sending = Promise.resolve();

/** Brings the cookie into line with the storage. What fails is tried again at the next call. */
export function keep() {
  sending = sending.then(send).catch(() => {});
}
