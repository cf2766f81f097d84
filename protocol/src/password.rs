//! What protocol 2 adds to the handshake: the password of a private server.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::{Hello, VERSION, Welcome};

/// The password of a private server, composed (NFC) and trimmed. It is never shown.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Password(String);

impl Password {
    /// The most characters.
    pub const MAX_CHARACTERS: usize = 200;

    /// Its bytes, to derive a key from.
    #[doc(hidden)]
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

/// This build's hello, with the password for the server that it goes to.
#[derive(Serialize)]
pub struct Knock {
    #[serde(flatten)]
    hello: Hello,
    #[serde(skip_serializing_if = "Option::is_none")]
    password: Option<Password>,
}

impl Knock {
    pub fn new(password: Option<Password>) -> Self {
        Self { hello: Hello::of(VERSION), password }
    }
}

/// A [`Greeting`](crate::Greeting), with the answer that protocol 1 lacks.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Answer {
    Welcome(Welcome),
    Refused(String),
    /// The hello lacks the server's password. The text is for the player.
    Locked(String),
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
