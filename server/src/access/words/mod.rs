//! An operator's list of words that no name may contain, however spaced or disguised.

mod file;

use std::collections::BTreeSet;
use std::ops::Bound;
use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// The alphabets come before this. After it, one character can be a syllable or a word.
const FIRST_SYLLABIC: char = '\u{900}';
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

/// Whether `c` is a mark that makes another syllable, as a kana's voicing and the vowels of India and
/// South-East Asia do. Other marks are accents, which only disguise a letter.
fn is_syllabic(c: char) -> bool {
    is_combining_mark(c) && matches!(c, FIRST_SYLLABIC..='\u{1aaf}' | '\u{3099}' | '\u{309a}')
}

/// The letters that `c` is made of. A Hangul syllable and a voiced kana have several.
fn letters(c: char) -> impl Iterator<Item = char> {
    c.nfd().filter(|&c| !is_combining_mark(c) || is_syllabic(c))
}

/// `c` as an entry holds it.
fn spelling(c: char) -> String {
    letters(c).map(|c| look(lower(c))).collect()
}

/// All that a reader could take `c` for.
fn readings(c: char) -> BTreeSet<String> {
    let [c] = letters(c).collect::<Vec<_>>()[..] else {
        return Some(spelling(c)).filter(|it| !it.is_empty()).into_iter().collect();
    };
    let upper = c.to_uppercase().next().unwrap_or(c);
    let looks = [look(lower(c)), look(upper)].into_iter();
    let stand_ins =
        |c: char| STAND_INS.iter().filter(move |it| it.0.contains(c)).flat_map(|it| it.1.chars());
    let all = looks.flat_map(|c| stand_ins(c).chain([c])).chain((c == 'I').then_some('l'));
    all.map(String::from).collect()
}

impl BlockedWords {
    /// Reads a file with an entry on each line, or with commas, semicolons, tabs or bars between
    /// entries. `#` starts a comment. It is UTF-8, or what its byte order mark names.
    pub fn from_file(bytes: &[u8]) -> Result<Self, WordsError> {
        file::read(bytes).map(|words| Self(words.into())).map_err(WordsError)
    }

    /// The number of different entries.
    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Whether `text` spells an entry. Any letter may repeat, and anything but letters may come between.
    /// An entry starts and ends with a whole character.
    pub fn occur_in(&self, text: &str) -> bool {
        if self.0.is_empty() {
            return false;
        }
        // The beginnings of entries that the text so far can end in.
        let mut begun = BTreeSet::new();
        for c in text.nfkc() {
            let readings = readings(c);
            begun.insert(String::new());
            let longer = begun
                .iter()
                .flat_map(|start| readings.iter().map(move |it| format!("{start}{it}")));
            let longer: Vec<String> = longer.filter(|start| self.has_start(start)).collect();
            if longer.iter().any(|word| self.0.contains(word)) {
                return true;
            }
            let is_filler = |start: &String| match is_syllabic(c) {
                true => start.ends_with(|last| last < FIRST_SYLLABIC),
                false => !c.is_alphabetic() || is_combining_mark(c),
            };
            begun.retain(|start| is_filler(start) || readings.iter().any(|it| start.ends_with(it)));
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
    fn a_syllable_is_not_found_in_another() {
        for (entry, refused, allowed) in [
            ("변태", &["왕변태", "변 태", "변태ㅋ", "ㅂㅕㄴㅌㅐ"][..], &["변택수", "벼태"][..]),
            ("ㅅㅂ", &["ㅅㅂ", "아ㅅ ㅂ"], &["옷방"]),
            ("바보", &["바바보"], &["밥보", "바볼"]),
            ("バカ", &["バカ者", "ﾊﾞｶ", "ハ゛カ", "バ・カ"], &["アルパカ", "ハカセ", "バガボンド"]),
            ("ハケ", &["ハケ"], &["ハゲ", "バケツ"]),
            ("कम", &["क म"], &["काम", "क्म"]),
            ("turnip", &["tu\u{e31}rnip"], &[]),
        ] {
            let words = BlockedWords::from_file(entry.as_bytes()).unwrap();
            refused.iter().for_each(|name| assert!(words.occur_in(name), "{name}"));
            allowed.iter().for_each(|name| assert!(!words.occur_in(name), "{name}"));
        }
    }

    #[test]
    fn a_lists_marks_are_no_part_of_its_entries() {
        let read = |text: &str| BlockedWords::from_file(text.as_bytes()).map(|words| words.0);
        let bullets = "● |●|■ |► |→|✓ |✔️ |・|+ |* |> |– |🔹 |●\t|\u{f0b7}\t|- [ ] |a) |iv. ";
        let numbers = "N |N.|N)|(N) |[N] |N: |N - |N-|N\t|N.\t|0N |N．|- N. ";
        for mark in bullets.split('|').chain(numbers.split('|')) {
            let [first, second] = ["1", "2"].map(|number| mark.replace('N', number));
            assert_eq!(
                read(&format!("{first}turnip\n{second}swede")),
                read("turnip\nswede"),
                "{mark}"
            );
        }
        for text in [
            "turnip|swede",
            "turnip / swede",
            "| turnip | swede |\n|---|:-:|",
            "①turnip\n❷ swede",
            "1. turnip, 2. swede",
            "7.turnip\n8 swede",
            "turnip*\n**swede**\n***",
            "(turnip)\t# why\n// ours\n「swede」。 // why\n\x1a",
        ] {
            assert_eq!(read(text), read("turnip\nswede"), "{text}");
        }
        assert_eq!(
            read("14 88\n2 red 1 hot\ns&m\nd`oh\n☭, @$$"),
            read("1488\nred1hot\nsm\ndoh\n@$$\n☭")
        );
    }

    #[test]
    fn an_entry_that_could_be_misread_is_refused_with_its_line() {
        for (entry, why) in [
            ("sh**", "whose * is no letter"),
            ("sh*", "whose * is no letter"),
            ("t*rnip", "whose * is no letter"),
            ("^turnip$", "whose ^ is no letter"),
            ("turnips?", "whose ? is no letter"),
            ("turnip!", "whose ! is no letter"),
            ("turnip (a root)", "whose ( is no letter"),
            ("turnip - a root", "whose - is no letter"),
            ("turnip: a root", "whose : is no letter"),
            ("turnip ❌", "whose ❌ is no letter"),
            ("turn|p", "whose | or / may be a letter"),
            ("3 way", "whose 3 may be its number"),
            ("я", "whose one letter"),
        ] {
            let said = BlockedWords::from_file(format!("swede\n{entry}").as_bytes()).unwrap_err().0;
            assert!(said.starts_with(&format!("line 2 has \"{entry}\", {why}")), "{said}");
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
