//! What a room and its clients say to each other.

use arcade_games::{Game, Input, Luck, Placings, Record, SeatId, Setup};
use serde::{Deserialize, Serialize};

use crate::{Day, Lobby, RatingAgreement, RoomCode, ServerTime, Tick, Token, TournamentMatchInfo};

/// A batch of a client's inputs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Inputs {
    /// The [`RoomState::epoch`] that they were made in.
    pub epoch: u8,
    /// The tick through which the client's inputs are now complete.
    #[serde(default)]
    pub through: Tick,
    /// The inputs, oldest first.
    pub events: Vec<TimedInput>,
}

/// What the screen of a player in a co-op game has shown. A client that predicts says it 30 times a
/// second, after its inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shown {
    /// See [`Inputs::epoch`].
    pub epoch: u8,
    /// The last tick shown. The client's inputs are complete through it.
    pub tick: Tick,
    /// The last step that the client had then. The picture lacked the others' later keys.
    pub confirmed: Tick,
}

/// An input, and the tick whose step applies it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TimedInput {
    /// The tick.
    pub tick: Tick,
    /// The input.
    pub input: Input,
}

/// Everything about a room that is not the game itself.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RoomState {
    /// Changes whenever unapplied inputs are dropped: at a new match, and when a real-time match
    /// stops or goes on. Inputs of another epoch are ignored.
    pub epoch: u8,
    /// What the room is doing.
    pub stage: Stage,
    /// Who holds each seat, or the one client that holds them all. In a room with a lobby, the
    /// player of an empty seat has `left`.
    pub players: Vec<Player>,
    /// Whether the run counts for its table.
    pub ranked: bool,
    /// Each seat's wins in this room so far.
    pub wins: Vec<u32>,
    /// The lobby, if the game has one.
    pub lobby: Option<Lobby>,
    /// What the match is played for.
    pub occasion: Occasion,
}

impl RoomState {
    /// How many would play if the lobby's next match started now: those who are here and ready,
    /// and in a public party the computer players that fill it. It is 0 without a lobby.
    pub fn next_players(&self) -> usize {
        let Some(lobby) = &self.lobby else { return 0 };
        let is_here =
            |seat: &&SeatId| self.players.get(seat.index()).is_some_and(|it| it.connected);
        let ready = lobby.ready.iter().filter(is_here).count();
        let is_public = lobby.host.is_none();
        match ready + self.players.iter().filter(|player| player.left).count() {
            _ if !is_public => ready,
            // Those who are not ready then lose their seats to computer players.
            0 | 1 => self.players.len(),
            filled => filled,
        }
    }

    /// Whether a duel has a new guest, and starts only when its host sends
    /// [`Restart`](crate::Command::Restart).
    pub fn awaits_host(&self) -> bool {
        self.stage == Stage::Waiting && self.players.iter().any(|player| player.wants_restart)
    }
}

/// What sets a match apart from others of its set-up.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Occasion {
    /// Nothing: it is an ordinary match.
    Plain,
    /// It is the course of this day's challenge.
    Daily(Day),
    /// The player has brought the course, so it earns nothing.
    Race,
    /// It is a duel between two clients.
    Duel(RatingAgreement),
    /// It is a match of a tournament.
    Tournament(TournamentMatchInfo),
    /// It is between bots, and each step waits for their answers to the one before.
    Lockstep,
}

/// What a room is doing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    /// A seat is free, or a player holds the start up.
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
    /// The tick has stopped. [`Player::hold_ms`] tells who holds a real-time match up.
    Paused,
    /// The match has a result.
    Over(MatchResult),
}

/// What ended a match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    /// The game's own rules.
    Rules,
    /// The server's limit on a match's length.
    TimeUp,
    /// A duellist left, or did not come back.
    Forfeit,
}

/// The result of a match.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MatchResult {
    /// Each seat's place.
    pub placings: Placings,
    /// What ended it.
    pub cause: Cause,
    /// The seat that was given up.
    pub forfeit: Option<SeatId>,
    /// What the first seat achieved.
    pub record: Record,
    /// What enters the run in its table. Only the player gets it.
    pub run: Option<Token>,
}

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
    /// Whether the connection is up.
    pub connected: bool,
    /// Whether the player has gone for good.
    pub left: bool,
    /// Pauses left in this match.
    pub pauses: u8,
    /// How much longer the player's pause or dropped connection may hold the duel up.
    pub hold_ms: Option<u32>,
    /// Whether the player has asked for a new match.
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
    /// How long the match has run.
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
