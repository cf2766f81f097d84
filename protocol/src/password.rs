//! The password of a private server.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

/// The password of a private server, composed (NFC) and trimmed. It is never shown.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Password(String);

impl Password {
    const MAX_CHARACTERS: usize = 200;

    /// Its bytes, to derive a key from.
    pub fn as_bytes(&self) -> &[u8] {
        self.0.as_bytes()
    }
}

impl FromStr for Password {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let is_padding = |c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}');
        let text: String = text.trim_matches(is_padding).nfc().collect();
        match text.chars().count() {
            1..=Self::MAX_CHARACTERS if !text.contains(char::is_control) => Ok(Self(text)),
            _ => {
                Err(format!("A password is one line of 1 to {} characters.", Self::MAX_CHARACTERS))
            }
        }
    }
}

impl TryFrom<String> for Password {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl fmt::Debug for Password {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Password(..)")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_password_is_the_same_however_it_was_typed_or_pasted() {
        let clean: Password = "café 1".parse().unwrap();
        for typed in ["cafe\u{301} 1", " café 1\r\n", "\u{feff}café 1"] {
            assert_eq!(typed.parse(), Ok(clean.clone()));
        }
        assert!([" ", "a\nb", &"x".repeat(201)].iter().all(|it| it.parse::<Password>().is_err()));
        assert_eq!(format!("{clean:?}"), "Password(..)");
    }
}
