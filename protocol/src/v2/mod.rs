//! Protocol 2: up to eight seats, results as placings, and calls that carry an id.
//!
//! These types are the ones that Arcade uses inside. They are not a stable Rust interface.

mod about;
mod call;
mod career;
mod daily;
mod day;
mod delta;
mod door;
mod link;
mod lobby;
mod nodes;
mod pairing;
mod rating;
mod room;
mod seal;
mod tournament;

pub use self::about::About;
pub use self::call::{Call, CallId, Entered, Response};
pub use self::career::{
    Best, Career, HistoryQuery, MatchId, NamedRun, Page, PastMatch, PastPlayer, Rivalry, Whose,
};
pub use self::daily::{Daily, DailyCourse, Try};
pub use self::day::{BoardId, Day};
pub use self::delta::{Checksum, Delta};
pub use self::door::{Answer, Knock, Password};
pub use self::link::{Destination, Link};
pub use self::lobby::{Lobby, LobbyCall, SEATS_PER_CLIENT};
pub use self::nodes::Nodes;
pub use self::pairing::PairingCode;
pub use self::rating::{Ladder, Rating, Standing, Wager};
pub use self::room::{Cause, Inputs, MatchResult, Occasion, RoomState, Stage, TimedInput};
pub use self::seal::{Cipher, KeyExchange, KeyShare, Seal};
pub use self::tournament::{
    Billing, Bracket, Competitor, Decision, Fixture, Move, Plan, Progress, Score, Tournament,
    TournamentId,
};

/// What a warning about a nickname starts with, before the cause.
pub const AS_A_GUEST: &str = "You play as a guest. ";

/// The newest protocol that this build speaks.
pub const VERSION: u16 = 2;
