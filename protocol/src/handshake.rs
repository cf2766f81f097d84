//! The first exchange on a connection: one JSON text each way, whose layout never changes.
//! Later releases may add fields, and unknown fields are ignored.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::v1;

/// The protocol that the documented messages of this crate make up. Every server speaks it.
pub const PROTOCOL_VERSION: u16 = 1;

/// The newest protocol that this build speaks.
pub const VERSION: u16 = 2;

/// How the messages after the handshake are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Encoding {
    /// Binary frames, with deltas for clients that have the rules.
    Bincode,
    /// Text frames, with a full snapshot each step. The player counts as a bot.
    Json,
}

/// The client's first message.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hello {
    /// The protocol that the client speaks.
    pub protocol: u16,
    /// The encoding that it wants.
    pub encoding: Encoding,
    /// The newest rules version of each game that it can simulate.
    #[serde(default)]
    pub rules: BTreeMap<String, u16>,
}

impl Default for Hello {
    /// The hello of a binary client of [`PROTOCOL_VERSION`].
    fn default() -> Self {
        Self::of(PROTOCOL_VERSION)
    }
}

impl Hello {
    /// The hello of a binary client that has all the rules of `protocol`.
    #[doc(hidden)]
    pub fn of(protocol: u16) -> Self {
        Self { protocol, encoding: Encoding::Bincode, rules: rules_of(protocol) }
    }

    /// The rules of this build that the client cannot be sent.
    #[doc(hidden)]
    pub fn missing_rules(&self) -> Vec<(&'static str, u16)> {
        let carried = rules_of(self.protocol);
        let is_missing = |&(game, version): &(&str, u16)| {
            let lacks = |rules: &BTreeMap<String, u16>| rules.get(game) < Some(&version);
            lacks(&carried) || (self.encoding == Encoding::Bincode && lacks(&self.rules))
        };
        arcade_games::RULES.iter().copied().filter(is_missing).collect()
    }
}

/// The server's first message.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Greeting {
    /// The connection goes on.
    Welcome(Welcome),
    /// Why it does not, in words for the player.
    Refused(String),
}

/// What a server says about itself.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Welcome {
    /// The protocol that the connection speaks from here on.
    pub protocol: u16,
    /// The newest rules version of each game that the server can run.
    pub rules: BTreeMap<String, u16>,
    /// What the client signs to sign in.
    pub challenge: Challenge,
    /// The address to put in an invite, where the server knows better than the client.
    #[serde(default)]
    pub invite_address: Option<String>,
}

impl Welcome {
    /// The welcome for a client of [`PROTOCOL_VERSION`].
    pub fn new(challenge: Challenge, invite_address: Option<String>) -> Self {
        Self::of(PROTOCOL_VERSION, challenge, invite_address)
    }

    /// The welcome for a client of `protocol`.
    #[doc(hidden)]
    pub fn of(protocol: u16, challenge: Challenge, invite_address: Option<String>) -> Self {
        Self { protocol, rules: rules_of(protocol), challenge, invite_address }
    }
}

/// Random bytes that are good for one connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Challenge(pub [u8; 32]);

fn rules_of(protocol: u16) -> BTreeMap<String, u16> {
    let rules = if protocol < VERSION { v1::RULES } else { arcade_games::RULES };
    // A game's versions are listed oldest first, so the newest is the one that stays.
    rules.iter().map(|&(name, version)| (name.to_owned(), version)).collect()
}
