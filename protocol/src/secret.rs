//! Secrets, and the luck and tokens that come from them.

use std::fmt;

use arcade_games::Luck;
use serde::{Deserialize, Serialize};

use crate::Tick;

/// 32 unguessable bytes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Secret(pub [u8; 32]);

impl Secret {
    /// A secret from the operating system.
    ///
    /// # Panics
    /// If the system has no source of randomness, as nothing is safe without one.
    pub fn random() -> Self {
        let mut bytes = [0; 32];
        getrandom::fill(&mut bytes).expect("the operating system gives no random numbers");
        Self(bytes)
    }

    /// A random seed, for computer players or for [`Self::of_seed`].
    pub fn random_seed() -> u64 {
        u128::from_le_bytes(Self::random().token().0) as u64
    }

    /// The secret that `seed` stands for, where luck is meant to repeat.
    pub fn of_seed(seed: u64) -> Self {
        Self(blake3::derive_key("Arcade seed 1", &seed.to_le_bytes()))
    }

    /// The luck of `tick`: the first four bytes of BLAKE3, keyed by the secret, of the tick.
    pub fn luck(&self, tick: Tick) -> Luck {
        self.four_bytes(&tick.0.to_le_bytes())
    }

    /// The seed of a course's part: the same, of `part` and its number.
    pub(crate) fn part(&self, number: u32) -> Luck {
        self.four_bytes([*b"part", number.to_le_bytes()].as_flattened())
    }

    fn four_bytes(&self, of: &[u8]) -> Luck {
        let [a, b, c, d, ..] = *blake3::keyed_hash(&self.0, of).as_bytes();
        Luck([a, b, c, d])
    }

    /// Draws a new secret and moves this one on. No drawn secret tells anything about another.
    pub fn draw(&mut self) -> Self {
        let drawn = Self(blake3::keyed_hash(&self.0, b"drawn secret").into());
        self.0 = blake3::keyed_hash(&self.0, b"next state").into();
        drawn
    }

    /// Draws a token.
    pub fn token(&mut self) -> Token {
        let bytes = self.draw().0;
        Token(std::array::from_fn(|index| bytes[index]))
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Secret(..)")
    }
}

/// An unguessable name for a seat or a finished run.
#[derive(Clone, Copy, Eq, Serialize, Deserialize)]
pub struct Token(pub [u8; 16]);

impl PartialEq for Token {
    /// Takes the same time wherever the tokens differ.
    fn eq(&self, other: &Self) -> bool {
        blake3::hash(&self.0) == blake3::hash(&other.0)
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Token(..)")
    }
}
