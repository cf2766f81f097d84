// Getting a link out of the page.

/**
 * Hands `link` to another app where a phone can, or else copies it. Gives the news for the player.
 * @param {string} link
 * @param {boolean} isPhone
 */
export async function share(link, isPhone) {
  if (isPhone && navigator.share) {
    // The player may close the sheet.
    return navigator.share({ url: link }).catch(() => {});
  }
  // A page on plain http has no `navigator.clipboard`, and this works on every page.
  const holder = Object.assign(document.createElement("input"), { value: link, readOnly: true });
  document.body.append(holder);
  holder.select();
  const isCopied = document.execCommand("copy");
  holder.remove();
  return isCopied ? "Copied" : "Copy the link from the address bar.";
}
