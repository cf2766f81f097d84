// Keeps a page's live matches, rankings and bracket fresh. The page reads as well without it.
// The server sends each `data-refresh` part even while it is empty, so that it can fill later.

const PERIOD_MS = 5000;
const SCROLLER = "ul, .bracket";

async function refresh() {
  const answer = await fetch(location.href, { signal: AbortSignal.timeout(2 * PERIOD_MS) });
  // The password has changed, and the page now asks for it.
  if (answer.status === 401) return location.reload();
  if (answer.status >= 500) throw new Error("the server is in trouble");
  const fresh = new DOMParser().parseFromString(await answer.text(), "text/html");
  for (const before of document.querySelectorAll("[data-refresh]")) {
    const after = fresh.getElementById(before.id);
    if (!after) throw new Error(`the answer has no #${before.id}`);
    if (before.isEqualNode(after) || isInUse(before)) continue;
    const { scrollLeft = 0, scrollTop = 0 } = before.querySelector(SCROLLER) ?? {};
    before.replaceWith(after);
    after.querySelector(SCROLLER)?.scrollTo(scrollLeft, scrollTop);
  }
}

/**
 * Whether the reader has selected text in `part`, or tabbed into it.
 * @param {Element} part
 */
function isInUse(part) {
  const selection = getSelection();
  const isSelected = selection && !selection.isCollapsed && part.contains(selection.anchorNode);
  return isSelected || part.querySelector(":focus-visible") !== null;
}

async function keepFresh() {
  if (!document.hidden) {
    const isStale = await refresh().then(() => false, () => true);
    document.getElementById("stale")?.toggleAttribute("hidden", !isStale);
  }
  setTimeout(keepFresh, PERIOD_MS);
}

setTimeout(keepFresh, PERIOD_MS);
