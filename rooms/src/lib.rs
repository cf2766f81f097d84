//! Arcade's rooms and matchmaking. They take messages and the time, give messages, and do no I/O.
//!
//! This crate is a part of `arcade-server`, and is not a stable interface.

#![doc(hidden)]

mod client;
mod config;
mod context;
mod fair_queue;
mod hub;
mod limit;
mod peer;
mod quotas;
mod rate;
mod room;
mod seeker;
mod write;
mod write_queue;

pub use client::{Account, Client, ConnectionId, OwnedName};
pub use config::{HubConfig, Keeping};
pub use context::Output;
pub use fair_queue::FairQueue;
pub use hub::{Hub, RoomSummary, Vacancy, Visitor, most_watched};
pub use limit::Limit;
pub use peer::Peer;
pub use rate::{Ledger, Meter, Rate, Usage};
pub use room::{DailyTerms, DueFixture, FixtureId, LoadedGame, RoomImage};
pub use write::{Change, Checkpoint, Entrant, Head, Match, Owner, Receipt, Run, StoredGame, Write};
pub use write_queue::{Batch, WriteMark};
