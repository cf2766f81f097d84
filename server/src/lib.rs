//! Arcade's authoritative server.
//!
//! The engine holds the rooms and the store, and each connection answers its own client's calls.
//! The shell around them owns the sockets and the timers.

mod config;
mod connection;
mod engine;
mod metrics;
mod proxy;
mod semaphore;
mod shell;
#[doc(hidden)]
pub mod sim;
mod store;
mod web;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use config::{Config, Limits};
pub use proxy::{AddressRange, AddressRangeError};
pub use shell::{ListenError, Listener, Server};
pub use store::{AdminError, OpenError, Store};

/// A panic on one connection must not stop the others.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
