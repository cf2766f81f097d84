//! Room codes, and the invites that carry one with a server's address.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use super::address::looks_like_address;
use super::paste::{self, unwrapped};
use crate::{AddressError, Secret, ServerAddress, printable};

/// No character here is easily taken for another, in or out of the list.
const ALPHABET: &[u8; 20] = b"ACDEFHJKMNPRTWXY3479";
const LENGTH: usize = 5;

/// The short name of a room.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct RoomCode([u8; LENGTH]);

/// Why a text is no room code.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CodeError {
    /// It has this many characters.
    #[error("A room code has {LENGTH} characters, and this one has {0}.")]
    Length(usize),
    /// It holds a character that no code does.
    #[error("No room code has \"{0}\" in it{aside}. Check the code with your friend.",
        aside = if .0.is_ascii() { "" } else { ", only the letters A to Z and digits" })]
    Character(String),
}

impl RoomCode {
    /// Draws a code at random.
    pub fn draw(entropy: &mut Secret) -> Self {
        Self(draw_code(entropy))
    }
}

/// `N` characters of [`ALPHABET`], at random.
pub(crate) fn draw_code<const N: usize>(entropy: &mut Secret) -> [u8; N] {
    let mut number = u128::from_le_bytes(entropy.token().0);
    [(); N].map(|()| {
        let digit = (number % ALPHABET.len() as u128) as usize;
        number /= ALPHABET.len() as u128;
        ALPHABET[digit]
    })
}

/// `N` characters of [`ALPHABET`], in any case, and with any spaces and hyphens.
pub(crate) fn read_code<const N: usize>(text: &str) -> Result<[u8; N], CodeError> {
    let typed = text.nfkc().filter(|&c| !c.is_whitespace() && c != '-');
    let typed: Vec<char> = typed.map(|c| c.to_ascii_uppercase()).collect();
    let typed: [char; N] = typed.try_into().map_err(|all: Vec<_>| CodeError::Length(all.len()))?;
    match typed.iter().find(|&&c| !ALPHABET.iter().any(|&known| char::from(known) == c)) {
        Some(stray) => Err(CodeError::Character(printable(&stray.to_string()))),
        None => Ok(typed.map(|c| c as u8)),
    }
}

impl FromStr for RoomCode {
    type Err = CodeError;

    fn from_str(text: &str) -> Result<Self, CodeError> {
        read_code(text).map(Self)
    }
}

impl fmt::Display for RoomCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&String::from_utf8_lossy(&self.0))
    }
}

impl TryFrom<String> for RoomCode {
    type Error = CodeError;

    fn try_from(text: String) -> Result<Self, CodeError> {
        text.parse()
    }
}

impl From<RoomCode> for String {
    fn from(code: RoomCode) -> Self {
        code.to_string()
    }
}

/// `ADDRESS/CODE`, or a code alone for a server that is known already.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Invite {
    /// The room's server, if the invite names it.
    pub server: Option<ServerAddress>,
    /// The room.
    pub code: RoomCode,
}

/// Why a text is no invite.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum InviteError {
    /// There is at most an address.
    #[error("The room code is missing. An invite looks like 192.168.1.20/K7M3X.")]
    NoCode,
    /// The code is wrong.
    #[error(transparent)]
    Code(#[from] CodeError),
    /// The address is wrong.
    #[error(transparent)]
    Address(#[from] AddressError),
    /// A pasted text with more than one invite in it.
    #[error("The text has more than one invite: {0} and {1}. Give only one.")]
    Several(String, String),
}

impl FromStr for Invite {
    type Err = InviteError;

    /// Reads an invite, or finds the only one in a pasted text.
    fn from_str(text: &str) -> Result<Self, InviteError> {
        let whole = Self::parse_whole(text);
        let words = paste::words(text);
        // A lone word may be a code alone. In a sentence, "we/TRACE" is less likely than an address.
        let mut links: Vec<_> =
            words.iter().filter(|w| w.contains('/') || words.len() == 1).collect();
        if links.iter().any(|link| looks_like_address(link)) {
            links.retain(|link| looks_like_address(link));
        }
        let found = paste::only(links.iter().filter_map(|link| Self::parse_whole(link).ok()));
        match (found.map_err(|[first, second]| InviteError::Several(first, second))?, &links[..]) {
            _ if whole.is_ok() => whole,
            (Some(invite), _) => Ok(invite),
            // The fault of the only link says more than that of its sentence.
            (None, [link]) => Self::parse_whole(link),
            (None, []) => Self::parse_apart(text, &words).unwrap_or(whole),
            (None, _) => whole,
        }
    }
}

impl Invite {
    /// The invite as a link, which opens the room in a browser. It reads back as the same invite.
    pub fn link(&self) -> String {
        let site = self.server.as_ref().map(ServerAddress::site_url).unwrap_or_default();
        format!("{site}{}", self.code)
    }

    /// Reads a sentence that has a code in capitals, as the game shows it, and perhaps an address.
    fn parse_apart(text: &str, words: &[String]) -> Option<Result<Self, InviteError>> {
        let shown = |word: &String| word.parse().ok().filter(|c: &RoomCode| c.to_string() == *word);
        let code = match paste::only(words.iter().filter_map(shown)) {
            Ok(code) => code?,
            Err([first, second]) => return Some(Err(InviteError::Several(first, second))),
        };
        let server = words.iter().any(|word| looks_like_address(word)).then(|| text.parse());
        Some(server.transpose().map(|server| Self { server, code }).map_err(Into::into))
    }

    fn parse_whole(text: &str) -> Result<Self, InviteError> {
        let text = unwrapped(text);
        let text = unwrapped(text.strip_prefix("arcade join ").unwrap_or(text));
        let text = paste::without_query(text).trim_end_matches(['/', '.', '!']);
        let split = (text.rsplit_once('/').filter(|(address, _)| !address.ends_with(":/")))
            .or_else(|| text.split_once(char::is_whitespace).filter(|s| looks_like_address(s.0)));
        match split {
            Some((address, code)) => {
                Ok(Self { server: Some(ServerAddress::parse_whole(address)?), code: code.parse()? })
            }
            None if text.is_empty() || looks_like_address(text) => Err(InviteError::NoCode),
            None => Ok(Self { server: None, code: text.parse()? }),
        }
    }
}

impl fmt::Display for Invite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.server {
            Some(server) => write!(f, "{server}/{}", self.code),
            None => self.code.fmt(f),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn invites_are_read_as_people_type_them() {
        for (typed, read) in [
            ("k7m3x", "K7M3X"),
            (" K7M 3x\n", "K7M3X"),
            ("ｋ7m-3x", "K7M3X"),
            ("192.168.1.20/k7m3x.", "192.168.1.20/K7M3X"),
            ("192.168.1.20:9000 k7m 3x", "192.168.1.20:9000/K7M3X"),
            ("192.168.1.20 / K7M3X", "192.168.1.20/K7M3X"),
            ("arcade join '[::1]:9/K7M3X'", "[::1]:9/K7M3X"),
            ("<HTTPS://Example.org/arcade/K7M3X/>", "wss://example.org/arcade/K7M3X"),
            ("ws://example.org:7878 K7M3X", "example.org/K7M3X"),
            ("127.0.0.1:7878/K7M3X,", "127.0.0.1/K7M3X"),
            ("room K7M3X\ninvite 127.0.0.1:7878/K7M3X\n", "127.0.0.1/K7M3X"),
            ("[10:42] Ann: you and/or Bob? **den.lan/K7M3X**?!", "den.lan/K7M3X"),
            ("come to den/K7M3X :)", "den/K7M3X"),
            ("(https://example.org/K7M3X?from=a/b#c)", "wss://example.org/K7M3X"),
            ("[example.org/K7M3X](https://example.org/K7M3X)", "wss://example.org/K7M3X"),
            ("<https://example.org/K7M3X|example.org/K7M3X>", "wss://example.org/K7M3X"),
            ("「１９２.168.1.20／K7M\u{200b}3X」。", "192.168.1.20/K7M3X"),
            ("_[::1]:9/K7M3X_", "[::1]:9/K7M3X"),
            ("*K7M3X*,", "K7M3X"),
            ("来玩吧127.0.0.1:9/K7M3Xで待ってる", "127.0.0.1:9/K7M3X"),
            ("room K7M3X", "K7M3X"),
            ("meet there, the code is K7M3X!", "K7M3X"),
            ("den.lan:9, K7M3X", "den.lan:9/K7M3X"),
            ("arcade join --server den.lan K7M3X", "den.lan/K7M3X"),
        ] {
            assert_eq!(typed.parse::<Invite>().unwrap().to_string(), read);
        }
    }

    #[test]
    fn a_link_leads_a_browser_and_the_program_to_the_same_socket() {
        for (invite, link) in [
            ("192.168.1.20/k7m3x", "http://192.168.1.20:7878/K7M3X"),
            ("[::1]:9/K7M3X", "http://[::1]:9/K7M3X"),
            ("ws://example.org/K7M3X", "http://example.org/K7M3X"),
            ("wss://example.org/games/K7M3X", "https://example.org/games/K7M3X"),
        ] {
            let [invite, again] = [invite, link].map(|text| text.parse::<Invite>().unwrap());
            assert_eq!(invite.link(), link);
            let socket = |server: ServerAddress| server.socket_url(server.ports()[0]);
            assert_eq!(again.server.map(socket), invite.server.map(socket));
        }
    }

    #[test]
    fn a_wrong_invite_names_its_fault() {
        for (typed, error) in [
            ("", InviteError::NoCode),
            ("ws://example.org:7878/", InviteError::NoCode),
            ("K7M3", CodeError::Length(4).into()),
            ("a/K7M30", CodeError::Character("0".into()).into()),
            ("a:b/K7M3X", AddressError::Port("b".into()).into()),
            ("try K7M3X or K7M3A", InviteError::Several("K7M3X".into(), "K7M3A".into())),
            ("room K7M3X on 10.0.1", AddressError::Host("room K7M3X on 10.0.1".into()).into()),
            ("join a.org/K7M30 now", CodeError::Character("0".into()).into()),
            (
                "a.org/K7M3X? No, a.org/K7M3A",
                InviteError::Several("a.org/K7M3X".into(), "a.org/K7M3A".into()),
            ),
        ] {
            assert_eq!(typed.parse::<Invite>(), Err(error));
        }
    }

    #[test]
    fn drawn_codes_have_no_lookalike_characters() {
        let mut entropy = Secret([0; 32]);
        let codes: String = (0..200).map(|_| RoomCode::draw(&mut entropy).to_string()).collect();
        assert!(!codes.contains(|c| "0OQ1IL2Z5S6G8BUV".contains(c)));
        assert!(ALPHABET.iter().all(|&c| codes.contains(char::from(c))));
    }
}
