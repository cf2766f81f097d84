//! Arcade's client.
//!
//! A [`Session`] speaks the protocol and predicts the game, with no I/O of its own. [`Headless`]
//! runs one for tools and bots, and the `window` feature adds the screens and the window.

#[cfg(feature = "window")]
mod cabinets;
#[cfg(feature = "window")]
mod draw;
#[cfg(feature = "window")]
mod driver;
mod headless;
// Without the window a profile is only read.
#[cfg_attr(not(feature = "window"), allow(dead_code, unreachable_pub))]
mod keys;
#[cfg_attr(not(feature = "window"), allow(dead_code))]
mod profile;
mod session;
mod settings;
mod socket;
#[cfg(feature = "window")]
mod sound;
#[cfg(feature = "window")]
mod ui;
#[cfg(feature = "window")]
mod window;

pub use headless::Headless;
pub use profile::{Profile, ProfileError};
pub use session::{
    Credentials, Failure, LineCommand, LineError, LineEvent, Notice, Play, Session, Transport,
};
pub use socket::{Network, Socket};

/// The window and its screens, for the `arcade` program and its tests. It is not a stable interface.
#[cfg(feature = "window")]
#[doc(hidden)]
pub mod desktop {
    pub use crate::cabinets::icon;
    pub use crate::draw::{HEIGHT, WIDTH};
    pub use crate::driver::{Driver, Listener, LocalServer, Start};
    pub use crate::keys::Position;
    pub use crate::ui::{App, Event, Listening, Opening, Press};
    pub use crate::window::{Desktop, WindowError};
}
