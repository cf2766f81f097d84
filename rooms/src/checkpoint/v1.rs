//! Format 1 of a room in a checkpoint: its JSON, field by field.
//!
//! Stored checkpoints and older nodes depend on it. So a field is never renamed or removed, and a new
//! one has a default. Any other change is a new format, whose JSON starts with `"format": 2`.

use std::ops::Not;
use std::time::Duration;

use arcade_games::{SeatId, Setup};
use arcade_protocol::{Day, Ladder, MatchResult, PlayerKey, Rating, Token, TournamentMatchInfo};
use serde::{Deserialize, Serialize};

use crate::{Owner, Peer, TournamentMatchId};

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Room {
    pub(crate) opener: Peer,
    /// Whether no client can have been told of anything later.
    pub(crate) is_exact: bool,
    /// The number of the match, and of the one after it.
    pub(crate) round: u32,
    pub(crate) next_round: u32,
    pub(crate) wins: Vec<u32>,
    pub(crate) members: Vec<Member>,
    pub(crate) mode: Mode,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) retired: Vec<(Token, SeatLoss)>,
}

/// Why a token no longer gives a seat back.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum SeatLoss {
    /// Its player left, or stayed away for too long.
    GivenUp,
    /// The host freed it.
    Freed,
    /// Its player joined again on another client.
    Moved,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Member {
    pub(crate) account: Account,
    pub(crate) peer: Peer,
    pub(crate) seats: Vec<SeatId>,
    pub(crate) token: Token,
    pub(crate) part: Presence,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Presence {
    Plays,
    TimedOut,
    Left,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Account {
    pub(crate) owner: Option<Owner>,
    pub(crate) name: Option<String>,
    pub(crate) bot: bool,
    pub(crate) rating: Option<Rating>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) nickname_id: Option<i64>,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub(crate) is_erased: bool,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Mode {
    Solo(Solo),
    Duel(Box<Duel>),
    Party(Party),
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Solo {
    pub(crate) token: Token,
    pub(crate) is_practice: bool,
    pub(crate) stored_for: Option<Owner>,
    pub(crate) is_race: bool,
    pub(crate) daily: Option<Day>,
    pub(crate) result: Option<Box<MatchResult>>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Duel {
    pub(crate) seeker: Option<Seeker>,
    pub(crate) terms: RatingState,
    /// Whether the guest has yet to say if they want it rated.
    pub(crate) is_asking: bool,
    pub(crate) fixture: Option<TournamentMatch>,
    /// Why a tournament's room closes.
    pub(crate) ending: Option<String>,
    pub(crate) is_waiting: bool,
    pub(crate) result: Option<Box<MatchResult>>,
    pub(crate) pauses_left: [u8; 2],
    #[serde(default, skip_serializing_if = "Not::not")]
    pub(crate) was_listed: bool,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub(crate) awaits_host: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Seeker {
    pub(crate) key: Option<PlayerKey>,
    pub(crate) is_bot: bool,
    pub(crate) takes_bots: bool,
    pub(crate) rating: Rating,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct RatingState {
    pub(crate) agrees: [bool; 2],
    pub(crate) ladder: Option<Ladder>,
    pub(crate) stored: Option<Token>,
    pub(crate) changes: Option<[i16; 2]>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct TournamentMatch {
    pub(crate) id: TournamentMatchId,
    pub(crate) billing: TournamentMatchInfo,
    pub(crate) players: [Account; 2],
    /// The seat of the better seed.
    pub(crate) favourite: u8,
    pub(crate) wins: [u8; 2],
    pub(crate) draws: u8,
    pub(crate) wait: Duration,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Party {
    pub(crate) is_public: bool,
    pub(crate) is_playing: bool,
    pub(crate) result: Option<Box<MatchResult>>,
    pub(crate) setup: Setup,
    pub(crate) seats: Box<[Seat; SeatId::MAX]>,
    pub(crate) removed: Vec<PlayerKey>,
    pub(crate) host: Option<Token>,
    pub(crate) has_opener: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) has_had_bot: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Seat {
    pub(crate) occupant: Occupant,
    pub(crate) name: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) nickname_id: Option<i64>,
    pub(crate) is_bot: bool,
    pub(crate) is_ready: bool,
    pub(crate) known: KnownToRules,
    pub(crate) played_by: Option<Account>,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub(crate) is_missing: bool,
}

/// Who has a seat in a party.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Occupant {
    #[default]
    Nobody,
    /// The member who lists the seat.
    Member,
    Computer,
}

/// Who the rules think is playing the seat.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum KnownToRules {
    #[default]
    Nobody,
    Occupant,
    /// Somebody who has since gone.
    Former,
}
