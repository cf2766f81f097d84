//! Arcade's authoritative server.
//!
//! The engine holds the rooms and the store, and each connection answers its own client's calls.
//! The shell around them owns the sockets and the timers.

mod blocklist;
mod config;
mod connection;
mod door;
mod engine;
mod knockout;
mod metrics;
#[doc(hidden)]
pub mod operator;
mod proxy;
mod semaphore;
mod shell;
#[doc(hidden)]
pub mod sim;
mod skill;
mod store;
mod web;
mod words;

use std::sync::{Mutex, MutexGuard, PoisonError};

#[doc(inline)]
pub use arcade_protocol::Password;
#[doc(hidden)]
pub use arcade_rooms::Keeping;
pub use config::{Config, Limits};
pub use proxy::{AddressRange, AddressRangeError};
pub use shell::{ListenError, Listener, Server};
#[doc(hidden)]
pub use store::DatabaseUrl;
pub use store::{AdminError, OpenError, Store};
#[doc(hidden)]
pub use web::tables_as_csv;
pub use words::{BlockedWords, WordsError};

/// A panic on one connection must not stop the others.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
