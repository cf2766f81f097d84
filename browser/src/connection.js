// A WebSocket, whose messages wait until the client takes them.

const DIAL_MS = 6000;

/**
 * The URLs whose last dial has failed. Firefox delays each dial after a failed one, ever longer and
 * up to a minute. It delays no `fetch`, so one of those finds out when the server is back.
 * @type {Set<string>}
 */
const down = new Set();

/**
 * @param {string} url
 * @param {AbortSignal} signal
 */
async function isUp(url, signal) {
  const status = new URL("api/v1/status", url.replace(/^ws/, "http"));
  const answer = await fetch(status, { method: "HEAD", cache: "no-store", signal }).catch(() => undefined);
  return answer !== undefined && answer.status !== 429 && answer.status < 500;
}

export class Connection {
  /** @type {Uint8Array[]} */
  inbox = [];
  /**
   * The server's reason, which may be empty, once the connection has ended.
   * @type {string | undefined}
   */
  ended;
  /** @type {WebSocket | undefined} */
  socket;
  closing = new AbortController();

  /**
   * @param {string} url
   * @param {string} hello
   * @param {() => void} onNews
   */
  constructor(url, hello, onNews) {
    const { signal } = this.closing;
    const timeout = setTimeout(() => (down.add(url), this.close()), DIAL_MS);
    /** @param {string} reason */
    const end = (reason) => {
      clearTimeout(timeout);
      this.ended = reason;
      onNews();
    };
    const dial = () => {
      const socket = (this.socket = new WebSocket(url));
      let hasOpened = false;
      socket.binaryType = "arraybuffer";
      socket.onopen = () => {
        hasOpened = true;
        down.delete(url);
        socket.send(hello);
      };
      socket.onmessage = ({ data }) => {
        clearTimeout(timeout);
        this.inbox.push(typeof data === "string" ? new TextEncoder().encode(data) : new Uint8Array(data));
        onNews();
      };
      socket.onclose = ({ reason }) => {
        if (!hasOpened && !signal.aborted) down.add(url);
        end(reason);
      };
    };
    if (down.has(url)) isUp(url, signal).then((is) => (is && !signal.aborted ? dial() : end("")));
    else dial();
  }

  /** @param {Uint8Array<ArrayBuffer>} bytes */
  send(bytes) {
    if (this.socket?.readyState === WebSocket.OPEN) this.socket.send(bytes);
  }

  receive() {
    return this.inbox.shift();
  }

  close() {
    this.closing.abort();
    this.socket?.close();
  }
}
