//! A room as its clients see it.

use arcade_games::{Game, Luck, Outcome, Record, Setup};
use serde::{Deserialize, Serialize};

use crate::{End, RoomCode, ServerTime, Tick, Token};

/// One match of a room, from some tick on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Round {
    /// Counts the room's restarts and rematches, from 1.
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

/// Everything about a room that is not the game itself.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Status {
    /// Changes whenever unapplied keys are dropped: at a new round, and when a duel stops or goes
    /// on. Keys of another epoch are ignored.
    pub epoch: u8,
    /// What the room is doing.
    pub phase: Phase,
    /// The clients that hold seats: two in a duel over the network, else one.
    pub players: Vec<Player>,
    /// Whether the run counts for its table.
    pub ranked: bool,
}

/// What a room is doing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    /// A duel has a free seat.
    Waiting,
    /// The clock runs, or counts down to it.
    Playing {
        /// The tick that stands at `at`.
        from: Tick,
        /// When the countdown ends. The next step is due one period later.
        at: ServerTime,
        /// What is left of the countdown.
        countdown_ms: u32,
    },
    /// The tick has stopped. [`Player::hold_ms`] tells who holds a duel up.
    Paused,
    /// The round has a result.
    Over(Ending),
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

/// The result of a round.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ending {
    /// Who won.
    pub outcome: Outcome,
    /// What ended it.
    pub end: End,
    /// What the first seat achieved.
    pub record: Record,
    /// Each seat's wins in this room so far.
    pub tally: [u32; 2],
    /// What enters the run in its table. Only the player gets it.
    pub run: Option<Token>,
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
