//! The parts of protocol 1 that have room for only two seats.

use arcade_games::{KeyEvent, Outcome, Record, Seat};
use serde::{Deserialize, Serialize};

use crate::{Player, ServerTime, Tick, Token};

/// A batch of key events.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Keys {
    /// The [`Status::epoch`](crate::Status::epoch) that they were pressed in.
    pub epoch: u8,
    /// In a room with one client: the tick through which its keys are now complete.
    #[serde(default)]
    pub through: Tick,
    /// The events, oldest first.
    pub events: Vec<Stamped>,
}

/// A key event, and the tick that it belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamped {
    /// The tick whose step applies it.
    pub tick: Tick,
    /// What happened.
    pub event: KeyEvent,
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

/// What ended a match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum End {
    /// The game's own rules.
    Rules,
    /// The server's limit on a match's length.
    TimeUp,
    /// This seat's player left, or did not come back.
    Forfeit(Seat),
}
