//! Arcade's client.
//!
//! A [`Session`] speaks the protocol and predicts the game, with no I/O of its own. [`Headless`]
//! runs one for tools and bots, and the `window` feature adds the screens and the window. For
//! WebAssembly, the `screens` feature puts the same screens into a web page.

// A page uses only a part of what the desktop does.
#![cfg_attr(target_family = "wasm", allow(dead_code, unreachable_pub, unused_imports))]

#[cfg(all(feature = "screens", target_family = "wasm"))]
#[warn(dead_code, unused_imports)]
mod browser;
#[cfg(feature = "screens")]
mod cabinets;
#[cfg(feature = "screens")]
mod draw;
#[cfg(feature = "window")]
mod driver;
#[cfg(not(target_family = "wasm"))]
mod headless;
#[cfg(not(target_family = "wasm"))]
mod keyring;
// Without the window a profile is only read.
#[cfg_attr(not(feature = "window"), allow(dead_code, unreachable_pub))]
mod keys;
#[cfg(feature = "screens")]
mod logbook;
#[cfg(not(target_family = "wasm"))]
#[cfg_attr(not(feature = "window"), allow(dead_code))]
mod profile;
mod session;
mod settings;
#[cfg(not(target_family = "wasm"))]
mod socket;
#[cfg(feature = "screens")]
mod sound;
#[cfg(feature = "screens")]
mod ui;
#[cfg(feature = "window")]
mod window;

pub use session::{
    ConnectionError, Credentials, DialTarget, Failure, Play, Purpose, Session, SessionEvent,
    Transport, TransportCommand, TransportEvent,
};
#[cfg(not(target_family = "wasm"))]
pub use {
    headless::Headless,
    keyring::Keyring,
    profile::{Profile, ProfileError},
};

/// The window and its screens, for the `arcade` program and its tests.
#[cfg(feature = "window")]
pub mod desktop {
    pub use crate::cabinets::icon;
    pub use crate::draw::{ActionId, HEIGHT, WIDTH};
    pub use crate::driver::{Driver, Listener, LocalServer, Start};
    pub use crate::keys::Position;
    pub use crate::ui::{App, Bookmark, Device, Event, Finger, Gamepad, Listening, Opening, Press};
    pub use crate::window::{Desktop, WindowError};
}
