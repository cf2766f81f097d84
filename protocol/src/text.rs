//! Making other people's text safe to show.

use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};

use crate::nickname::is_joiner;

/// `text` with every character that could steer a terminal or reorder a line replaced by `�`.
pub fn printable(text: &str) -> String {
    use GeneralCategory::{Control, Format, LineSeparator, ParagraphSeparator};
    let steers = |c: char| {
        matches!(c.general_category(), Control | Format | LineSeparator | ParagraphSeparator)
            && !is_joiner(c)
    };
    text.chars().map(|c| if steers(c) { char::REPLACEMENT_CHARACTER } else { c }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_and_overrides_are_replaced_and_scripts_are_kept() {
        assert_eq!(printable("a\x1b[2J\n\u{202e}가👩‍🚀"), "a�[2J��가👩‍🚀");
    }
}
