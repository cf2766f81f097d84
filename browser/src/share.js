// Getting a link, or a few lines that end in one, out of the page.

/**
 * Hands `text` to another app where a phone can, or else copies it. Gives the news for the player.
 * @param {string} text
 * @param {boolean} isPhone
 */
export async function share(text, isPhone) {
  if (isPhone && navigator.share) {
    // The player may close the sheet.
    return navigator.share(text.includes("\n") ? { text } : { url: text }).catch(() => {});
  }
  // A page on plain http has no `navigator.clipboard`, and this works on every page.
  const holder = Object.assign(document.createElement("textarea"), { value: text, readOnly: true });
  document.body.append(holder);
  holder.select();
  const isCopied = document.execCommand("copy");
  holder.remove();
  return isCopied ? "Copied" : "This browser would not copy it.";
}
