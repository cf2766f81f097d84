//! Finding an address or an invite in what was copied from a chat or a browser.

use unicode_normalization::UnicodeNormalization;

/// What stands around a link in a sentence, beside the characters that no link has.
const PUNCTUATION: [char; 7] = ['.', ':', '?', '_', '~', '-', '='];
/// Chinese, Japanese and Korean start here. They are written with no space around a link.
const EAST_ASIAN: char = '\u{2e80}';

/// `text` without the quotes and spaces that come along in a paste.
pub(crate) fn unwrapped(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || "\"'`<>“”‘’\u{200b}\u{feff}".contains(c))
}

/// A URL without its query and fragment. A question in a sentence is no query.
pub(crate) fn without_query(text: &str) -> &str {
    let split = text.split_once(['?', '#']);
    split.filter(|(_, query)| !query.contains(char::is_whitespace)).map_or(text, |(url, _)| url)
}

/// The words of `text` that could be links, without their punctuation and markup.
pub(crate) fn words(text: &str) -> Vec<String> {
    // Chats put these into a long link, so that it may wrap.
    let is_invisible = |c: &char| "\u{ad}\u{200b}\u{2060}\u{feff}".contains(*c);
    let text: String = text.nfkc().filter(|c| !is_invisible(c)).collect();
    let is_letter = |c: char| c.is_alphanumeric() && c < EAST_ASIAN;
    let is_in_link = |c: char| is_letter(c) || "-._~%:/[]?#=&+@".contains(c);
    let bare = |word: &str| {
        // A flag's or a variable's name may stand before it, as in `--server=example.org`.
        let named = word.split_once('=').filter(|(name, _)| !name.contains(['.', ':', '/', '?']));
        let word = named.map_or(word, |(_, value)| value);
        let word = word.trim_end_matches(PUNCTUATION);
        // Brackets belong to an IPv6 address, and else to markup.
        let is_ipv6 = word.split(']').next().is_some_and(|host| host.matches(':').count() > 1);
        let bracketed = word.strip_prefix('[').and_then(|word| word.strip_suffix(']'));
        let word = bracketed.filter(|inner| !is_ipv6 || inner.contains('/')).unwrap_or(word);
        word.trim_start_matches(['_', '~']).to_owned()
    };
    text.split(|c| !is_in_link(c)).map(bare).filter(|word| !word.is_empty()).collect()
}

/// The one thing that was found, however often; or else the first two that differ.
pub(crate) fn only<T: ToString>(
    mut found: impl Iterator<Item = T>,
) -> Result<Option<T>, [String; 2]> {
    let Some(mut best) = found.next() else { return Ok(None) };
    for other in found {
        let [known, new] = [&best, &other].map(T::to_string);
        // A link's text often lacks the scheme that its target has.
        if known.rsplit("://").next() != new.rsplit("://").next() {
            return Err([known, new]);
        } else if new.len() > known.len() {
            best = other;
        }
    }
    Ok(Some(best))
}
