//! The password of a private server, and the limit on guessing it.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::time::Duration;

use arcade_protocol::Password;
use arcade_rooms::{Limit, Meter, Peer, Rate, Usage, UsageMap};
use blake3::Hash;

use crate::lock;

/// The wrong passwords of an address that cost it no further guess. After a change, a whole club
/// behind one address comes with the old one.
const REMEMBERED: usize = 4;

pub(crate) struct PasswordGate {
    salt: [u8; 32],
    /// The password's salted hash, which stands for it in a cookie and on other nodes.
    pub(super) pass: Hash,
    guesses: Rate,
    by_address: Mutex<UsageMap<Peer, Guesser>>,
}

/// Why somebody is not let in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AuthError {
    Missing,
    Wrong,
    TooManyGuesses,
}

#[derive(Default)]
struct Guesser {
    meter: Meter,
    wrong: VecDeque<Hash>,
}

impl Usage for Guesser {
    fn is_unused(&self, now: Duration) -> bool {
        self.meter.is_unused(now)
    }
}

impl AuthError {
    pub(crate) fn reason(self) -> &'static str {
        match self {
            Self::Missing => "This server is private, and needs its password.",
            Self::Wrong => "That is not this server's password. It may have been changed.",
            Self::TooManyGuesses => Limit::Passwords.reason(),
        }
    }
}

impl PasswordGate {
    pub(crate) fn new(password: &Password, salt: [u8; 32], guesses: Rate) -> Self {
        let pass = blake3::keyed_hash(&salt, password.as_bytes());
        Self { salt, pass, guesses, by_address: Mutex::default() }
    }

    /// Past the limit the right password is refused too, or guessing would still work.
    pub(crate) fn check(
        &self,
        peer: Peer,
        typed: Option<&str>,
        now: Duration,
    ) -> Result<(), AuthError> {
        let typed = typed.filter(|typed| !typed.is_empty()).ok_or(AuthError::Missing)?;
        if self.is_pass(typed) {
            return Ok(());
        }
        let password: Password = typed.parse().map_err(|_| AuthError::Wrong)?;
        let (tried, mut guessers) =
            (blake3::keyed_hash(&self.salt, password.as_bytes()), lock(&self.by_address));
        let guesser = guessers.usage(peer, now);
        if guesser.meter.left(self.guesses, now) == 0 {
            return Err(AuthError::TooManyGuesses);
        } else if tried == self.pass {
            return Ok(());
        } else if !guesser.wrong.contains(&tried) {
            guesser.meter.spend(1, self.guesses, now);
            guesser.wrong.push_front(tried);
            guesser.wrong.truncate(REMEMBERED);
        }
        Err(AuthError::Wrong)
    }

    /// It cannot be guessed, so it has no limit.
    fn is_pass(&self, text: &str) -> bool {
        Hash::from_hex(text).is_ok_and(|pass| pass == self.pass)
    }

    /// The cookie that stands for the password. Its name is this server's alone, since cookies do
    /// not tell a host's ports apart.
    pub(crate) fn cookie(&self) -> String {
        format!("arcade-{}={}", &blake3::hash(&self.salt).to_hex()[..8], self.pass)
    }

    /// Whether a `Cookie` header holds [`Self::cookie`].
    pub(crate) fn is_in_cookies(&self, cookies: &str) -> bool {
        cookies.split(';').filter_map(|cookie| cookie.split_once('=')).any(|it| self.is_pass(it.1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_new_wrong_passwords_count_and_only_against_their_address() {
        let gate = PasswordGate::new(&"new".parse().unwrap(), [1; 32], Rate::per_minute(3));
        let [club, other] =
            [[192, 0, 2, 1], [192, 0, 2, 2]].map(|ip| std::net::IpAddr::from(ip).into());
        let open = |peer, typed, seconds| gate.check(peer, typed, Duration::from_secs(seconds));
        for _ in 0..300 {
            assert_eq!(open(club, None, 0), Err(AuthError::Missing));
            assert_eq!(open(club, Some("old"), 0), Err(AuthError::Wrong));
        }
        assert_eq!(open(club, Some("new\r\n"), 0), Ok(()));

        for guess in ["a", "b"] {
            assert_eq!(open(club, Some(guess), 0), Err(AuthError::Wrong));
        }

        assert_eq!(open(club, Some("new"), 0), Err(AuthError::TooManyGuesses));
        assert_eq!([open(other, Some("new"), 0), open(club, Some("new"), 20)], [Ok(()); 2]);
    }
}
