//! The shelf: the games, runs and achievements that a server keeps for one player.

use arcade_games::Record;
use serde::{Deserialize, Serialize};

use crate::{Timestamp, Token};

/// The number of a saved or cut-off game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SaveId(pub i64);

/// What a server keeps for one player. Each list has its newest first.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shelf {
    /// Games that the player saved.
    pub saves: Vec<SaveInfo>,
    /// Games that were cut off. Each can be continued once.
    pub cut_off: Vec<SaveInfo>,
    /// Finished runs that wait for a nickname.
    pub unnamed: Vec<UnnamedRun>,
    /// The achievements earned.
    pub achievements: Vec<Earned>,
}

/// An achievement that a player has.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Earned {
    /// Its id.
    pub id: String,
    /// When it was earned.
    pub at: Timestamp,
}

/// A saved or cut-off game, without its secrets.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SaveInfo {
    /// What loads it.
    pub id: SaveId,
    /// The game's name.
    pub game: String,
    /// When it was stored.
    pub stored: Timestamp,
    /// How far it had come.
    pub record: Record,
    /// Whether its next continuation counts for a table.
    pub ranked: bool,
}

/// A stored run that has no nickname yet.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct UnnamedRun {
    /// What names it.
    pub run: Token,
    /// The table that it counts for.
    pub board: String,
    /// What it achieved.
    pub record: Record,
}
