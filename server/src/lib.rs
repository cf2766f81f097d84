//! Arcade's authoritative server.
//!
//! [`Server`] runs it on sockets and timers, and [`sim`] in virtual time. Both run the same engine,
//! which holds the rooms and the [`Store`]. [`admin`] has the operator's commands.

mod access;
mod activity_log;
pub mod admin;
mod cluster;
mod committer;
mod config;
mod connection;
mod engine;
mod limits;
mod metrics;
mod net;
mod rating;
mod restore;
mod runtime;
mod semaphore;
pub mod sim;
mod store;
mod tournaments;
mod web;
mod workers;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use access::{AddressRange, AddressRangeError, BlockedWords, WordsError};
pub use arcade_rooms::Persistence;
pub use config::Config;
pub use limits::{LimitFlag, Limits};
pub use net::{ListenError, Listener, Server};
pub use store::{AdminError, DatabaseUrl, OpenError, Store};
pub use web::tables_as_csv;

/// A panic on one connection must not stop the others.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
