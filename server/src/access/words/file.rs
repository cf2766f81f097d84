//! The file of a word list. What could be read in two ways is refused, since an entry that is
//! misread blocks nothing, or innocent names, and nobody sees it.

use std::collections::BTreeSet;

use arcade_protocol::printable;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::{FIRST_SYLLABIC, spelling};

const MAX_ENTRIES: usize = 100_000;
const SEPARATORS: [char; 4] = [',', ';', '\t', '、'];
/// These separate too, but are also written for letters, as in `b|tch`.
const BARS: [char; 2] = ['|', '/'];
/// What stands around an entry as quotes, markup or the end of a sentence.
const WRAPPERS: &str = "\"'`“”‘’„«»「」『』[]{}_~.。";
/// What joins the parts of an entry, and counts as little as a space.
const JOINERS: &str = "-‐–—_.'`‘’&·・";
/// Signs that an entry may have for letters.
const SIGNS: &str = "@$!+€§¢";
/// The fewest bytes that may be left when a sign is taken for a separator or a wildcard.
const LEAST_PIECE: usize = 3;

/// The entries of a file, or what is wrong with it.
pub(super) fn read(bytes: &[u8]) -> Result<BTreeSet<String>, String> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    if text.starts_with("{\\rtf") {
        return Err("it is rich text. Save it again as plain text".into());
    }
    let mut list = List::default();
    for (number, line) in (1..).zip(text.replace("\r\n", "\n").split(['\n', '\r'])) {
        if line.contains('\0') || (is_malformed && line.contains(char::REPLACEMENT_CHARACTER)) {
            let remedy = "Save the file again with the encoding UTF-8";
            return Err(format!("line {number} is not UTF-8. {remedy}"));
        }
        list.add_line(line).map_err(|why| format!("line {number} {why}"))?;
    }
    if list.words.len() == 1 && list.has_phrase {
        let remedy = "Put each word on a line of its own, or join a phrase up";
        return Err(format!("its one entry has spaces in it. {remedy}"));
    } else if list.words.len() > MAX_ENTRIES {
        return Err(format!("it has more than {MAX_ENTRIES} entries"));
    }
    Ok(list.words)
}

#[derive(Default)]
struct List {
    words: BTreeSet<String>,
    has_phrase: bool,
    /// Whether an entry has had a number before it.
    is_numbered: bool,
}

impl List {
    fn add_line(&mut self, line: &str) -> Result<(), String> {
        // Before normalising, which makes a plain digit of one in a circle.
        let is_circled = |c: char| c.is_numeric() && ('①'..='➓').contains(&c);
        let line = line.trim_start().trim_start_matches(is_circled);
        let line: String = line.nfkc().filter(|&c| !is_invisible(c)).collect();
        let comment = line.match_indices(['#', '/']).map(|(at, _)| at).find(|&at| {
            (line[at..].starts_with('#') || line[at..].starts_with("//"))
                && line[..at].chars().next_back().is_none_or(char::is_whitespace)
        });
        if line.starts_with("sep=") {
            return Ok(());
        }
        // A word processor puts a tab after its bullets and numbers.
        let line = self.unmarked(&line[..comment.unwrap_or(line.len())])?;
        for cell in line.split(SEPARATORS) {
            let cell = self.unmarked(cell)?;
            let is_scrap = |it: &str| {
                (1..LEAST_PIECE).contains(&it.len()) && it.contains(char::is_alphanumeric)
            };
            if cell.contains(BARS) && cell.split(BARS).any(is_scrap) {
                let why =
                    "whose | or / may be a letter. Write the letter, or put commas between entries";
                return Err(fault(cell, why));
            }
            cell.split(BARS).try_for_each(|entry| self.add(entry))?;
        }
        Ok(())
    }

    /// `text` without the bullet and the number that a list puts before an entry.
    fn unmarked<'a>(&mut self, text: &'a str) -> Result<&'a str, String> {
        let text = without_bullet(text.trim());
        let opened = text.trim_start_matches(['(', '[']);
        let (label, after) = split_start(opened, |c| c.is_ascii_alphanumeric());
        let (gap, rest) = split_start(after, |c| c.is_whitespace() || ".):]-–—".contains(c));
        let entry = first_entry(rest);
        if label.is_empty() || gap.is_empty() || entry.is_empty() {
            return Ok(text);
        }
        let (is_dotted, is_spaced) =
            (gap.contains(['.', ')', ':', ']']), gap.contains(char::is_whitespace));
        let is_word = split_start(entry, char::is_alphabetic).0.chars().count() > 1;
        let Ok(number) = label.parse::<u32>() else {
            let is_count = label.len() == 1 || label.chars().all(|c| "ivxIVX".contains(c));
            return Ok(if is_count && is_dotted && is_spaced && is_word { rest } else { text });
        };
        let is_plainly_marked = (is_spaced && !gap.trim().is_empty()) || (is_dotted && is_word);
        if !is_plainly_marked && !entry.contains(|c: char| c.is_alphabetic() || is_symbol(c)) {
            return Ok(text);
        }
        self.is_numbered |= is_plainly_marked || number <= 1;
        // A phrase is hardly less particular without its number.
        if self.is_numbered || (is_word && entry.contains(' ')) {
            return Ok(rest);
        }
        let why = format!(
            "whose {label} may be its number in the list. If so write \"{label}. {entry}\", and else join it up"
        );
        Err(fault(first_entry(text), &why))
    }

    fn add(&mut self, written: &str) -> Result<(), String> {
        let entry = unwrapped(written);
        let has_letters = entry.contains(char::is_alphanumeric);
        let is_kept = |c: char| {
            c.is_alphanumeric() || is_combining_mark(c) || SIGNS.contains(c) || is_symbol(c)
        };
        let is_joiner = |c: char| c.is_whitespace() || JOINERS.contains(c);
        let kept: String = entry.chars().filter(|&c| is_kept(c) && !is_joiner(c)).collect();
        let word: String = kept.chars().map(spelling).collect();
        // A sign that stands apart, or a last one, is punctuation or leads to a remark.
        let is_apart = |it: &&str| *it != "&" && !it.contains(char::is_alphanumeric);
        let stray = (entry.chars().find(|&c| !is_kept(c) && !is_joiner(c)))
            .or_else(|| entry.split_whitespace().find(is_apart)?.chars().next())
            .or_else(|| entry.ends_with('!').then_some('!'))
            .or_else(|| (written.contains('*') && word.len() < LEAST_PIECE).then_some('*'));
        if let Some(sign) = stray.filter(|_| has_letters) {
            let why = format!(
                "whose {sign} is no letter. Spell the word out, since its disguises are found anyway, \
                 and start a remark with #"
            );
            return Err(fault(written, &why));
        } else if word.chars().count() == 1 && kept.starts_with(|c| c < FIRST_SYLLABIC) {
            return Err(fault(written, "whose one letter would block most names"));
        }
        self.has_phrase |= entry.contains(' ') && !word.is_empty();
        self.words.extend(Some(word).filter(|word| !word.is_empty()));
        Ok(())
    }
}

fn fault(entry: &str, why: &str) -> String {
    printable(&format!("has \"{}\", {why}", entry.trim()))
}

/// What a paste or an old editor leaves in a text, and nobody sees.
fn is_invisible(c: char) -> bool {
    matches!(c,
        '\u{1a}' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}'
        | '\u{2060}'..='\u{2069}' | '\u{fe0f}' | '\u{feff}' | '\u{e0020}'..='\u{e007f}')
}

/// Arrows, shapes, emoji and the like.
fn is_symbol(c: char) -> bool {
    c >= '\u{2190}' && !c.is_alphanumeric() && !is_combining_mark(c) && !c.is_whitespace()
}

/// Dashes, dots, arrows, shapes and ticks, and the private characters of Word's bullets.
fn is_bullet(c: char) -> bool {
    "-‐–—•‣⁃·・>".contains(c) || matches!(c, '\u{2190}'..='\u{2bff}' | '\u{f000}'..='\u{f0ff}')
}

fn split_start(text: &str, is_in_start: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|c| !is_in_start(c)).unwrap_or(text.len()))
}

fn first_entry(text: &str) -> &str {
    text.split(SEPARATORS).next().unwrap_or_default().trim()
}

fn without_bullet(text: &str) -> &str {
    let is_marker = |c: char| c.is_whitespace() || is_bullet(c);
    let rest = text.trim_start_matches(is_marker);
    // With no space after them, these are a part of the entry.
    let (sign, after) = split_start(rest, |c| "+*".contains(c) || is_symbol(c));
    let is_apart = after.starts_with(' ') || (sign.is_ascii() && after.starts_with('\t'));
    let has_entry = |rest: &&str| {
        first_entry(rest).contains(|c: char| c.is_alphanumeric() || is_symbol(c) && !is_bullet(c))
    };
    let rest = Some(after.trim_start()).filter(|it| is_apart && has_entry(it)).unwrap_or(rest);
    Some(rest).filter(has_entry).unwrap_or(text)
}

/// `entry` without quotes, brackets and emphasis, or the wildcards that every entry has anyway.
fn unwrapped(entry: &str) -> &str {
    let is_wrapper = |c: char| c.is_whitespace() || WRAPPERS.contains(c);
    let mut entry = entry.trim_matches(is_wrapper);
    for (open, close) in [("(", ")"), ("**", "**"), ("*", ""), ("", "*")] {
        entry = entry.strip_prefix(open).and_then(|it| it.strip_suffix(close)).unwrap_or(entry);
    }
    entry.trim_matches(is_wrapper)
}
