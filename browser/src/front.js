// Keeps a page's live matches, tables and bracket fresh. The page reads as well without it.

const PERIOD_MS = 5000;
const PARTS = ["#news", "#tournament", "#live", "#daily", "#duels", ".cards"];
const SCROLLER = "ul, .bracket";

async function refresh() {
  const answer = await fetch(location.href, { signal: AbortSignal.timeout(2 * PERIOD_MS) });
  // The password has changed, and the page now asks for it.
  if (answer.status === 401) return location.reload();
  if (answer.status >= 500) throw new Error("the server is in trouble");
  const fresh = new DOMParser().parseFromString(await answer.text(), "text/html");
  for (const part of PARTS) {
    const [before, after] = [document, fresh].map((page) => page.querySelector(part));
    if (!before) continue;
    if (!after) throw new Error(`the answer has no ${part}`);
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
