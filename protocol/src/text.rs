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

/// `text` as one line to show to others, with single spaces; or why it is not fit to be `what`.
pub fn one_line(what: &str, text: &str, most: usize) -> Result<String, String> {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    match line.chars().count() {
        0 => Err(format!("{what} is empty.")),
        count if count > most => {
            Err(format!("{what} has at most {most} characters, and this one has {count}."))
        }
        _ if printable(&line) != line => Err(format!("{what} has an invisible character in it.")),
        _ => Ok(line),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_and_overrides_are_replaced_and_scripts_are_kept() {
        assert_eq!(printable("a\x1b[2J\n\u{202e}가👩‍🚀"), "a�[2J��가👩‍🚀");
    }
}
