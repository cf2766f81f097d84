//! Arcade's authoritative server.
//!
//! The hub and its rooms decide everything and do no I/O. The shell around them owns the sockets
//! and the timer, and the clerk carries their errands to the store.

mod clerk;
mod config;
mod errand;
mod hub;
mod limit;
mod metrics;
mod output;
mod peer;
mod rate;
mod room;
mod shell;
mod store;
mod web;

pub use config::{Config, Limits};
pub use peer::{AddressRange, AddressRangeError};
pub use shell::{ListenError, Listener, Server};
pub use store::{AdminError, OpenError, Store};

/// The server without its shell, for simulations in virtual time. It is not a stable interface.
#[doc(hidden)]
pub mod sim {
    pub use crate::clerk::Clerk;
    pub use crate::errand::{Errand, Report};
    pub use crate::hub::Hub;
    pub use crate::output::{ConnectionId, Output};
}
