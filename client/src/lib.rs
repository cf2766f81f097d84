//! Arcade's client.
//!
//! A [`Session`] speaks the protocol and predicts the game, with no I/O of its own. [`Headless`]
//! runs one for tools and bots, and the `window` feature adds the screens and the window.

mod headless;
// Only the window writes to a profile.
#[cfg_attr(not(feature = "window"), allow(dead_code))]
mod profile;
mod session;
mod settings;
mod socket;
#[cfg(feature = "window")]
#[allow(dead_code)]
mod sound;

pub use headless::{Failure, Headless};
pub use profile::{Profile, ProfileError};
pub use session::{
    Credentials, LineCommand, LineError, LineEvent, Notice, Play, Session, Transport,
};
pub use socket::{Network, Socket};
