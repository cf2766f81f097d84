//! The first exchange on a connection: one JSON text each way, whose layout never changes.
//! Later releases may add fields, and unknown fields are ignored.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Password, Request};

/// The protocol that this build speaks.
pub const VERSION: u16 = 2;

const CHECK_NICKNAME: &str = "check_nickname";
const CHECK_PAIRING: &str = "check_pairing";
const TEAM_RANK: &str = "team_rank";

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
    /// That of a private server. The server reads it as plain text, so that any guess is only wrong.
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    pub password: Option<Password>,
    /// Whether joining a room where the player is connected already moves their seat to this
    /// client. Otherwise it takes another, as two windows that share a key need.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub one_seat: bool,
    /// Whether the client reads the responses of [`Response::pack_teams`](crate::Response::pack_teams).
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub teams: bool,
}

impl Hello {
    /// The hello of this build's client.
    pub fn new(password: Option<Password>) -> Self {
        let (encoding, rules) = (Encoding::Bincode, newest_rules());
        Self { protocol: VERSION, encoding, rules, password, one_seat: false, teams: true }
    }

    /// The rules of this build that the client cannot be sent.
    pub fn missing_rules(&self) -> Vec<(&'static str, u16)> {
        let is_missing = |&(game, version): &(&str, u16)| {
            self.encoding == Encoding::Bincode && self.rules.get(game) < Some(&version)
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
    /// The hello lacks the password of this private server. The text is for the player.
    Locked(String),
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
    /// The requests that it answers beyond those of version 0.2.0, by their names in JSON.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub requests: Vec<String>,
}

impl Welcome {
    /// The welcome of this build's server.
    pub fn new(challenge: Challenge, invite_address: Option<String>) -> Self {
        let requests = [CHECK_NICKNAME, CHECK_PAIRING, TEAM_RANK].map(String::from).into();
        Self { protocol: VERSION, rules: newest_rules(), challenge, invite_address, requests }
    }

    /// Whether the server answers `request`. It closes the connection on one that it does not know.
    pub fn knows(&self, request: &Request) -> bool {
        let name = match request {
            Request::CheckNickname(_) => CHECK_NICKNAME,
            Request::CheckPairing(_) => CHECK_PAIRING,
            Request::TeamRank(_) => TEAM_RANK,
            _ => return true,
        };
        self.requests.iter().any(|known| known == name)
    }
}

/// Random bytes that are good for one connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Challenge(pub [u8; 32]);

fn newest_rules() -> BTreeMap<String, u16> {
    // A game's versions are listed oldest first, so the newest is the one that stays.
    arcade_games::RULES.iter().map(|&(name, version)| (name.to_owned(), version)).collect()
}
