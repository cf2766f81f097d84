// A browser keeps its storage for each address, and each node of an arcade has its own. So on a first
// visit the page asks the other nodes, in hidden frames, for what the browser keeps for them.

const KEY = "arcade.key";
const PREFIX = "arcade.";
/** How long a node that does not answer holds a first visit up. */
const PATIENCE_MS = 3000;

/** The other nodes' front pages, as this one's server lists them. */
function fellows() {
  return (document.body.dataset.nodes ?? "").split(" ").filter(Boolean);
}

/** In such a frame: gives the player's belongings to the page around it, if that is a node's. */
export function lend() {
  const kept = Object.entries(localStorage).filter(([name]) => name.startsWith(PREFIX));
  const asker = fellows().map((node) => new URL(node).origin).find((origin) => location.hash === `#${origin}`);
  if (asker) parent.postMessage(Object.fromEntries(kept), asker);
}

/**
 * @param {string} node
 * @returns {Promise<Record<string, string>>}
 */
function ask(node) {
  const src = `${node}play/key#${location.origin}`;
  const frame = Object.assign(document.createElement("iframe"), { hidden: true, src });
  return new Promise((answer) => {
    addEventListener("message", ({ source, origin, data }) => {
      if (source === frame.contentWindow && origin === new URL(node).origin) answer(data);
    });
    setTimeout(() => answer({}), PATIENCE_MS);
    document.body.append(frame);
  }).finally(() => frame.remove());
}

/** Makes this the player of the first node that knows one, unless there is one already. */
export async function borrow() {
  if (localStorage.getItem(KEY)) return;
  for (const answer of fellows().map(ask)) {
    const kept = await answer;
    if (!kept[KEY]) continue;
    // Another tab may have been quicker.
    if (localStorage.getItem(KEY)) return;
    return Object.entries(kept).forEach(([name, text]) => localStorage.setItem(name, text));
  }
}
