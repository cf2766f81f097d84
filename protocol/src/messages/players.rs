//! A room as its clients see it.

use arcade_games::{Game, Luck, Setup};
use serde::{Deserialize, Serialize};

use crate::{RoomCode, Tick};

/// One match of a room, from some tick on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MatchSnapshot {
    /// Counts the room's restarts and rematches, from 1. It jumps where a crash has set a match back.
    pub number: u32,
    /// What is played.
    pub setup: Setup,
    /// The last tick played.
    pub tick: Tick,
    /// The state at that tick.
    pub game: Game,
    /// The luck of the following ticks, up to the horizon.
    pub luck: Vec<Luck>,
}

/// A client that holds a seat.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Player {
    /// The nickname, or `None` for a guest.
    pub name: Option<String>,
    /// Whether a program presses the keys.
    pub bot: bool,
    /// Whether the line is up.
    pub connected: bool,
    /// Whether the player has gone for good.
    pub left: bool,
    /// Pauses left in this round.
    pub pauses: u8,
    /// How much longer the player's pause or dropped line may hold the duel up.
    pub hold_ms: Option<u32>,
    /// Whether the player has asked for a new round.
    pub wants_restart: bool,
}

/// A public match that anyone may watch.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LiveMatch {
    /// The room.
    pub code: RoomCode,
    /// The game's name.
    pub game: String,
    /// Who plays.
    pub players: Vec<Player>,
    /// How long the round has run.
    pub seconds: u32,
    /// How many watch.
    pub spectators: u32,
}

impl Player {
    /// The name to show.
    pub fn label(&self) -> String {
        match (&self.name, self.bot) {
            (Some(name), false) => crate::printable(name),
            (Some(name), true) => format!("{} (bot)", crate::printable(name)),
            (None, false) => "Guest".into(),
            (None, true) => "Bot".into(),
        }
    }
}
