//! The first exchange on a connection: one JSON text each way, whose layout never changes.
//! Later releases may add fields, and unknown fields are ignored.

use std::collections::BTreeMap;

use arcade_games::RULES;
use serde::{Deserialize, Serialize};

/// The newest protocol that this build speaks.
pub const PROTOCOL_VERSION: u16 = 1;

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
    /// The hello of this build's own client.
    fn default() -> Self {
        Self { protocol: PROTOCOL_VERSION, encoding: Encoding::Bincode, rules: own_rules() }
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
    /// The welcome of this build's own server.
    pub fn new(challenge: Challenge, invite_address: Option<String>) -> Self {
        Self { protocol: PROTOCOL_VERSION, rules: own_rules(), challenge, invite_address }
    }
}

/// Random bytes that are good for one connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Challenge(pub [u8; 32]);

fn own_rules() -> BTreeMap<String, u16> {
    // A game's versions are listed oldest first, so the newest is the one that stays.
    RULES.iter().map(|&(name, version)| (name.to_owned(), version)).collect()
}
