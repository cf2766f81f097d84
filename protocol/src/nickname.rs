//! Nicknames: what one may hold, and when two are the same.

use std::fmt;
use std::str::FromStr;

use unicode_normalization::UnicodeNormalization;
use unicode_properties::{GeneralCategory, GeneralCategoryGroup, UnicodeGeneralCategory};
use unicode_segmentation::UnicodeSegmentation;

/// Enough for a family emoji or a stacked syllable, too few for a tower of accents.
const MAX_CODE_POINTS_PER_CHARACTER: usize = 10;
const MAX_MARKS_PER_CHARACTER: usize = 5;
/// Letters and symbols that draw as nothing: the Hangul fillers and the empty Braille cell.
const BLANKS: [char; 5] = ['\u{115F}', '\u{1160}', '\u{3164}', '\u{FFA0}', '\u{2800}'];

/// A checked nickname: composed (NFC), trimmed, and with single spaces.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Nickname(String);

/// Why a text is no nickname.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NicknameError {
    /// Nothing but spaces.
    #[error("A nickname needs at least one visible character.")]
    Empty,
    /// This many characters.
    #[error("A nickname has at most {max} characters, and this one has {0}.", max = Nickname::MAX_CHARACTERS)]
    TooLong(usize),
    /// A control character, or one that shows as nothing.
    #[error("A nickname cannot hold the invisible character U+{:04X}.", u32::from(*.0))]
    Invisible(char),
    /// A pile of combining marks.
    #[error("A character of this nickname has too many accents.")]
    Overloaded,
}

impl Nickname {
    /// The most characters, as a reader counts them.
    pub const MAX_CHARACTERS: usize = 16;

    /// The nickname as its owner wrote it.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The forms under which two nicknames are the same: they are if either form is equal.
    ///
    /// Case and looks cannot share one form: `I` is `i` by case and `l` by looks, yet `Ali` and
    /// `All` are different names.
    pub fn likenesses(&self) -> [String; 2] {
        let plain: String = self.0.nfkc().filter(|&c| !is_joiner(c)).collect();
        let fold = |text: &str| caseless::default_case_fold_str(text);
        let looks = |text: &str| unicode_security::skeleton(text).collect::<String>();
        [fold(&looks(&fold(&plain))), looks(&fold(&looks(&plain)))]
    }

    /// Whether two texts are the same nickname.
    pub fn are_alike(a: &str, b: &str) -> bool {
        let [[a_case, a_looks], [b_case, b_looks]] = [a, b].map(|it| Self(it.into()).likenesses());
        a_case == b_case || a_looks == b_looks
    }
}

impl FromStr for Nickname {
    type Err = NicknameError;

    fn from_str(text: &str) -> Result<Self, NicknameError> {
        let name: String = text.split_whitespace().collect::<Vec<_>>().join(" ").nfc().collect();
        match name.graphemes(true).count() {
            0 => return Err(NicknameError::Empty),
            count if count > Self::MAX_CHARACTERS => return Err(NicknameError::TooLong(count)),
            _ => name.graphemes(true).try_for_each(check_character)?,
        }
        Ok(Self(name))
    }
}

impl fmt::Display for Nickname {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

fn check_character(character: &str) -> Result<(), NicknameError> {
    let is_mark = |c: char| c.general_category_group() == GeneralCategoryGroup::Mark;
    for (index, c) in character.chars().enumerate() {
        let attached = index > 0 && !character.starts_with(' ');
        let allowed = match c.general_category_group() {
            _ if is_joiner(c) || is_mark(c) => attached,
            GeneralCategoryGroup::Other => false,
            _ => !BLANKS.contains(&c),
        };
        if !allowed {
            return Err(NicknameError::Invisible(c));
        }
    }
    let stacked = |c: &char| c.general_category() == GeneralCategory::NonspacingMark;
    if character.chars().count() > MAX_CODE_POINTS_PER_CHARACTER
        || character.chars().filter(stacked).count() > MAX_MARKS_PER_CHARACTER
    {
        return Err(NicknameError::Overloaded);
    }
    Ok(())
}

/// Whether `c` only shapes its neighbours, as Persian, Indic scripts, emoji and flags need.
pub(crate) fn is_joiner(c: char) -> bool {
    matches!(c,
        '\u{34F}' | '\u{17B4}' | '\u{17B5}' | '\u{180B}'..='\u{180F}' | '\u{200C}' | '\u{200D}'
        | '\u{FE00}'..='\u{FE0F}' | '\u{E0020}'..='\u{E007F}' | '\u{E0100}'..='\u{E01EF}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_script_is_welcome() {
        let wide = "한".repeat(16);
        for name in ["Zoë", "가나다", "Юля", "李雷", "नमस्ते", "می‌خواهم", "👩‍🚀", "<b>'", &wide]
        {
            assert_eq!(name.parse::<Nickname>().unwrap().as_str(), name);
        }
    }

    #[test]
    fn spaces_are_tidied_and_accents_composed() {
        assert_eq!(" Zoe\u{308} \t B ".parse::<Nickname>().unwrap().as_str(), "Zoë B");
    }

    #[test]
    fn a_refusal_says_why() {
        use NicknameError::*;
        let tower = format!("x{}", "\u{301}".repeat(8));
        for (name, error) in [
            (" ", Empty),
            ("seventeen-letters", TooLong(17)),
            ("a\x1b", Invisible('\x1b')),
            ("a\u{202e}b", Invisible('\u{202e}')),
            ("\u{3164}", Invisible('\u{3164}')),
            ("\u{200d}", Invisible('\u{200d}')),
            (&tower, Overloaded),
        ] {
            assert_eq!(name.parse::<Nickname>(), Err(error));
        }
    }

    #[test]
    fn case_normal_form_and_lookalikes_make_no_new_name() {
        for (a, b) in [
            ("Alice", "ALICE"),
            ("Straße", "STRASSE"),
            ("Ｐａｔ", "pat"),
            ("Paco", "Расо"),
            ("BOB", "ВОВ"),
            ("Bob", "B0b"),
            ("Bill", "BiII"),
            ("Mia", "mia"),
            ("ab", "a\u{200d}b"),
            ("Юля", "ЮЛЯ"),
        ] {
            assert!(Nickname::are_alike(a, b), "{a} {b}");
        }
    }

    #[test]
    fn different_names_stay_different() {
        for (a, b) in [("Ali", "All"), ("Zoe", "Zoë"), ("가", "나"), ("a b", "ab")] {
            assert!(!Nickname::are_alike(a, b), "{a} {b}");
        }
    }
}
