//! An operator's list of words that no name may contain, however spaced or disguised.

use std::collections::BTreeSet;
use std::ops::Bound;
use std::sync::Arc;

use arcade_protocol::printable;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

const MAX_ENTRIES: usize = 100_000;
/// What digits and signs stand in for, beside what they look like to Unicode.
const STAND_INS: [(&str, &str); 13] = [
    ("0", "o"),
    ("1!|", "il"),
    ("2", "z"),
    ("3€", "e"),
    ("4@^", "a"),
    ("5$§", "s"),
    ("69", "bg"),
    ("7+", "t"),
    ("8", "b"),
    ("(<¢", "c"),
    ("l", "i"),
    ("v", "u"),
    ("ß", "s"),
];

/// The words that no nickname and no tournament's title may contain. The default has none.
#[derive(Clone, Debug, Default)]
pub struct BlockedWords(Arc<BTreeSet<String>>);

/// Why a file is no list of words.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct WordsError(String);

/// One character for all that look like `c`. ASCII stays itself, or "rn" would hold an "m".
fn look(c: char) -> char {
    let skeleton: String = unicode_security::skeleton(c.encode_utf8(&mut [0; 4])).collect();
    let same = skeleton.replace("rn", "m").parse().ok().filter(|_| !c.is_ascii());
    let same = lower(same.unwrap_or(c));
    ornamental(same).unwrap_or(same)
}

fn lower(c: char) -> char {
    c.to_lowercase().next().unwrap_or(c)
}

/// The letter of a small capital, or of one in a black circle, a black square or half a flag.
/// Unicode counts these as neither the same nor alike.
fn ornamental(c: char) -> Option<char> {
    let boxed = ['🅐', '🅰', '🇦'].map(|a| u32::from(c).wrapping_sub(a.into()) as usize);
    let small = ["ᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘǫʀꜱᴛᴜᴠᴡxʏᴢ", "abcdefghijĸlʍ"];
    let small = small.iter().find_map(|letters| letters.chars().position(|small| small == c));
    ('a'..='z').nth(small.or(boxed.into_iter().min())?)
}

/// All that a reader could take `c` for.
fn readings(c: char) -> BTreeSet<char> {
    let upper = c.to_uppercase().next().unwrap_or(c);
    let looks = [look(lower(c)), look(upper)].into_iter();
    let stand_ins =
        |c: char| STAND_INS.iter().filter(move |it| it.0.contains(c)).flat_map(|it| it.1.chars());
    looks.flat_map(|c| stand_ins(c).chain([c])).chain((c == 'I').then_some('l')).collect()
}

impl BlockedWords {
    /// Reads a file with an entry on each line, or with commas, semicolons or tabs between entries.
    /// A line that starts with `#` is a comment. It is UTF-8, or what its byte order mark names.
    pub fn from_file(bytes: &[u8]) -> Result<Self, WordsError> {
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
        let (text, mut words) = (text.replace("\r\n", "\n"), BTreeSet::new());
        if text.starts_with("{\\rtf") {
            return Err(WordsError("it is rich text. Save it again as plain text".into()));
        }
        let mut spaces = 0;
        for (number, line) in (1..).zip(text.split(['\n', '\r'])) {
            let fault = |why: String| Err(WordsError(format!("line {number} {why}")));
            if line.contains('\0') || (is_malformed && line.contains(char::REPLACEMENT_CHARACTER)) {
                return fault("is not UTF-8. Save the file again with the encoding UTF-8".into());
            }
            let line: String = line.nfkd().collect();
            let is_comment = line.trim_start().starts_with('#') || line.starts_with("sep=");
            let line = line.split(" #").next().filter(|_| !is_comment).unwrap_or_default();
            for entry in line.split([',', ';', '\t', '、']) {
                let is_number = |start: &str| {
                    start.strip_suffix(['.', ')']).is_some_and(|it| it.parse::<u32>().is_ok())
                };
                let entry = entry
                    .trim()
                    .split_once(' ')
                    .filter(|it| is_number(it.0))
                    .map_or(entry, |it| it.1);
                spaces += entry.split_whitespace().count().saturating_sub(1);
                let is_sign = |c: char| STAND_INS.iter().any(|it| it.0.contains(c));
                let is_symbol =
                    |c: char| c > '\u{2190}' && !is_combining_mark(c) && !c.is_whitespace();
                let kept =
                    entry.chars().filter(|&c| c.is_alphanumeric() || is_sign(c) || is_symbol(c));
                let word: String = kept.map(|c| look(lower(c))).collect();
                if word.len() == 1 {
                    let entry = printable(entry.trim());
                    return fault(format!(
                        "has \"{entry}\", whose one letter would block most names"
                    ));
                }
                words.extend(Some(word).filter(|word| !word.is_empty()));
            }
        }
        if words.len() == 1 && spaces > 0 {
            let why = "its one entry has spaces in it. Put each word on a line of its own, or join a phrase up";
            return Err(WordsError(why.into()));
        } else if words.len() > MAX_ENTRIES {
            return Err(WordsError(format!("it has more than {MAX_ENTRIES} entries")));
        }
        Ok(Self(words.into()))
    }

    /// The number of different entries.
    #[doc(hidden)]
    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Whether `text` spells an entry. Any letter may repeat, and anything but letters may come between.
    #[doc(hidden)]
    pub fn occur_in(&self, text: &str) -> bool {
        if self.0.is_empty() {
            return false;
        }
        // The beginnings of entries that the text so far can end in.
        let mut begun = BTreeSet::new();
        for c in text.nfkd() {
            let readings = readings(c);
            begun.insert(String::new());
            let longer =
                begun.iter().flat_map(|start| readings.iter().map(move |&c| format!("{start}{c}")));
            let longer: Vec<String> = longer.filter(|start| self.has_start(start)).collect();
            if longer.iter().any(|word| self.0.contains(word)) {
                return true;
            }
            let is_filler = !c.is_alphabetic() || is_combining_mark(c);
            begun.retain(|start| is_filler || readings.iter().any(|&c| start.ends_with(c)));
            begun.extend(longer);
        }
        false
    }

    fn has_start(&self, start: &str) -> bool {
        let mut from = self.0.range::<str, _>((Bound::Included(start), Bound::Unbounded));
        from.next().is_some_and(|word| word.starts_with(start))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LIST: &str = "# ours\nturnip\nBad Apple\nморковь\n바보\ngrass\n💩\n";

    #[test]
    fn an_entry_is_found_however_it_is_spaced_or_disguised() {
        let words = BlockedWords::from_file(LIST.as_bytes()).unwrap();
        for name in [
            "xXTurnipXx",
            "t u r n i p",
            "T.U_R-N*I.P",
            "7urn1p",
            "turn!p",
            "t!u!r!n!i!p",
            "tuuurrnip",
            "türníp",
            "ｔｕｒｎｉｐ",
            "ⓣⓤⓡⓝⓘⓟ",
            "ᴛᴜʀɴɪᴘ",
            "🆃🆄🆁🅽🅸🅿",
            "ТURNІР",
            "tu\u{200d}rnip",
            "tvrnlp",
            "badapple",
            "B4D_APPIE",
            "МОРКОВЬ",
            "MOPKOBь",
            "바 보",
            "gra$$",
            "a💩",
        ] {
            assert!(words.occur_in(name), "{name}");
        }
        for name in
            ["Turin", "turn up", "tumip", "bad", "apple", "gras", "море", "바다", "Zoë", "👩‍🚀"]
        {
            assert!(!words.occur_in(name), "{name}");
        }
    }

    #[test]
    fn a_list_is_the_same_however_it_was_saved() {
        let read = |bytes: &[u8]| BlockedWords::from_file(bytes).map(|words| words.0);
        let wide: Vec<u8> =
            format!("\u{feff}{LIST}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(read(&wide), read(LIST.as_bytes()));
        for text in [
            format!("\u{feff}{}", LIST.replace('\n', " \r\n\r\n")),
            LIST.replace('\n', "\r").to_uppercase(),
            LIST.nfd().collect(),
            "1. turnip\n2) Bad Apple\n- морковь\n• 바보\n10. grass\n💩".into(),
            "sep=;\n\"turnip\";“bad-apple”;;\nморковь, 바보\t*grass* # why\n[\"💩\"]".into(),
        ] {
            assert_eq!(read(text.as_bytes()), read(LIST.as_bytes()), "{text}");
        }
        for (bytes, why) in [
            (&b"ok\nr\xFCbe"[..], "line 2 is not UTF-8"),
            (&wide[2..], "line 1 is not UTF-8"),
            (b"turnip swede parsnip\n", "its one entry has spaces"),
            (b"{\\rtf1 turnip\\par}", "it is rich text"),
            (b"turnip,1", "line 1 has \"1\", whose one letter"),
        ] {
            assert!(read(bytes).unwrap_err().0.starts_with(why), "{why}");
        }
    }
}
