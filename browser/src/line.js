// A WebSocket, whose messages wait until the client takes them.

const DIAL_MS = 6000;

export class Line {
  /** @type {Uint8Array[]} */
  inbox = [];
  /**
   * The server's reason, which may be empty, once the connection has ended.
   * @type {string | undefined}
   */
  ended;

  /**
   * @param {string} url
   * @param {string} hello
   * @param {() => void} onNews
   */
  constructor(url, hello, onNews) {
    const socket = (this.socket = new WebSocket(url));
    const patience = setTimeout(() => socket.close(), DIAL_MS);
    socket.binaryType = "arraybuffer";
    socket.onopen = () => socket.send(hello);
    socket.onmessage = ({ data }) => {
      clearTimeout(patience);
      this.inbox.push(typeof data === "string" ? new TextEncoder().encode(data) : new Uint8Array(data));
      onNews();
    };
    socket.onclose = ({ reason }) => {
      this.ended = reason;
      onNews();
    };
  }

  /** @param {Uint8Array<ArrayBuffer>} bytes */
  send(bytes) {
    if (this.socket.readyState === WebSocket.OPEN) this.socket.send(bytes);
  }

  receive() {
    return this.inbox.shift();
  }

  close() {
    this.socket.close();
  }
}
