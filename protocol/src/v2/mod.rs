//! Protocol 2: up to eight seats, results as placings, and calls that carry an id.
//!
//! These types are the ones that Arcade uses inside. They are not a stable Rust interface.

mod call;
mod lobby;
mod pairing;
mod room;

pub use self::call::{Call, CallId, Entered, Response};
pub use self::lobby::{Lobby, LobbyCall, SEATS_PER_CLIENT};
pub use self::pairing::PairingCode;
pub use self::room::{Cause, Delta, Inputs, MatchResult, RoomState, Stage, TimedInput};

/// The newest protocol that this build speaks.
pub const VERSION: u16 = 2;
