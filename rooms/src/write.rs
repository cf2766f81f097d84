//! What rooms have to store.
//!
//! A server that cannot commit these keeps them in a file as JSON, so their names never change.

use arcade_games::Record;
use arcade_protocol::{PlayerKey, Token};
use serde::{Deserialize, Serialize};

/// The player whom something is stored for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Owner {
    /// Their key.
    pub key: PlayerKey,
    /// The name of this server that they signed.
    pub dialled: String,
}

/// A change to the store. Committing it twice is the same as committing it once.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Write {
    /// Whose it is.
    pub owner: Owner,
    /// What changes.
    pub change: Change,
}

/// A solo game has one token from its start to its run, through any saves. Each change that names a
/// token replaces the cut-off copy of that game, in the same transaction.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    /// A ranked game has ended.
    Run(Run),
    /// A game is kept, to be continued.
    Game(StoredGame),
    /// A continued game has ended, or was thrown away, and leaves nothing.
    Discard {
        /// The game.
        token: Token,
    },
    /// The player has earned an achievement.
    Achievement {
        /// Its id.
        id: String,
    },
}

/// A finished, ranked game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Run {
    /// The game.
    pub token: Token,
    /// The table that it counts for.
    pub board: String,
    /// What it achieved.
    pub record: Record,
    /// Its replay file.
    #[serde(with = "base64")]
    pub file: Vec<u8>,
}

/// A solo game in progress.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoredGame {
    /// The game.
    pub token: Token,
    /// False if the player saved it.
    pub cut_off: bool,
    /// Whether its next continuation counts for a table.
    pub ranked: bool,
    /// The name of its rules.
    pub rules: String,
    /// How far it has come.
    pub record: Record,
    /// Its unfinished replay file.
    #[serde(with = "base64")]
    pub file: Vec<u8>,
}

impl Change {
    /// The game that it is about.
    pub fn token(&self) -> Option<Token> {
        match *self {
            Self::Run(Run { token, .. })
            | Self::Game(StoredGame { token, .. })
            | Self::Discard { token } => Some(token),
            Self::Achievement { .. } => None,
        }
    }

    pub(crate) fn file_bytes(&self) -> usize {
        match self {
            Self::Run(Run { file, .. }) | Self::Game(StoredGame { file, .. }) => file.len(),
            Self::Discard { .. } | Self::Achievement { .. } => 0,
        }
    }
}

mod base64 {
    use data_encoding::BASE64;
    use serde::{Deserialize, Deserializer, Serializer, de};

    pub(super) fn serialize<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&BASE64.encode(bytes))
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<u8>, D::Error> {
        BASE64.decode(String::deserialize(from)?.as_bytes()).map_err(de::Error::custom)
    }
}
