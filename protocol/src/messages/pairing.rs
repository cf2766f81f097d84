//! The one-time code with which a player adds the key of another device.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::links::{draw_code, read_code, unwrapped};
use crate::{CodeError, Secret};

const LENGTH: usize = 10;

/// A code that makes whoever enters it the same player as the one who asked for it.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct PairingCode([u8; LENGTH]);

impl PairingCode {
    /// How long a code works.
    pub const MINUTES: i64 = 10;

    /// Draws a code at random.
    pub fn draw(entropy: &mut Secret) -> Self {
        Self(draw_code(entropy))
    }
}

impl FromStr for PairingCode {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        read_code(unwrapped(text)).map(Self).map_err(|error| match error {
            CodeError::Length(length) => {
                format!("A pairing code has {LENGTH} characters, and this one has {length}.")
            }
            CodeError::Character(stray) => format!("No pairing code has \"{stray}\" in it."),
        })
    }
}

impl fmt::Display for PairingCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = String::from_utf8_lossy(&self.0);
        let (first, second) = text.split_at(LENGTH / 2);
        write!(f, "{first}-{second}")
    }
}

impl fmt::Debug for PairingCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("PairingCode(..)")
    }
}

impl TryFrom<String> for PairingCode {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<PairingCode> for String {
    fn from(code: PairingCode) -> Self {
        code.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_is_read_however_it_is_typed_and_a_slip_is_named() {
        let read = |text: &str| text.parse::<PairingCode>().map(String::from);
        for typed in ["K7M3X-9ADEF", "k7m3x9adef", " \"k7m3x 9adef\"\r\n", "Ｋ７Ｍ３Ｘ－9ADEF"]
        {
            assert_eq!(read(typed).unwrap(), "K7M3X-9ADEF");
        }
        assert!(read("K7M3X").unwrap_err().ends_with("this one has 5."));
        assert!(read("K7M3X-9ADE0").unwrap_err().contains("\"0\""));
    }
}
