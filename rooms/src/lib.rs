//! Arcade's rooms and matchmaking. They take messages and the time, give messages, and do no I/O.
//!
//! [`Hub`] is the way in. The server runs one behind a lock, and the browser client runs one in the
//! page for solo play.

mod checkpoint;
mod client;
mod config;
mod context;
mod directory;
mod hub;
mod limits;
mod matchmaking;
mod room;
mod tournaments;
mod writes;

pub use checkpoint::StoredRoom;
pub use client::{Account, Client, ConnectionId, OwnedName};
pub use config::{HubConfig, Persistence};
pub use context::Output;
pub use hub::{Hub, RoomSummary, Visitor};
pub use limits::{FairQueue, Limit, Meter, Peer, Rate, Usage, UsageMap};
pub use matchmaking::{Vacancy, most_watched};
pub use room::{DailyWindow, LoadedGame};
pub use tournaments::{DueMatch, TournamentMatchId};
pub use writes::{
    Batch, Change, Checkpoint, Entrant, Head, Match, Owner, Receipt, Run, StoredGame, TeamRun,
    Write, WriteMark,
};
