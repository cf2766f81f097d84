//! The screens, and the stack that holds them. They know no window and no game, and do no I/O.
//!
//! The interface is immediate: a screen's one `show` function both draws and reacts. It runs once
//! for each event with the canvas switched off, and once for each frame with no event.

mod app;
mod auto_join;
mod bracket_poller;
mod cabinet;
mod context;
mod controls;
mod demo;
mod effect;
mod event;
mod gamepad;
mod pad;
mod password;
pub(crate) mod play;
mod remote;
pub(crate) mod screens;
pub(crate) mod sounds;
pub(crate) mod widgets;

pub use self::app::{App, Opening};
pub(crate) use self::cabinet::{
    Cabinet, Cabinets, Crash, DemoPlan, GHOST_OPACITY, HINT_BAR_HEIGHT, Multiplayer, Scene,
    SetupOption, Tag, Verdict, View, seat_color,
};
pub(crate) use self::context::{Screen, TouchTarget, Ui};
pub(crate) use self::controls::{Action, Control, GLOBAL_CONTROLS, Keymap};
pub(crate) use self::demo::Demo;
pub use self::effect::Listening;
pub(crate) use self::effect::{Effect, Folder, Port, Shared, StoredFile, Transports, Write};
pub use self::event::{Device, Event, Finger, Press};
pub use self::gamepad::Gamepad;
pub(crate) use self::pad::{Pad, Steering};
pub use self::play::Bookmark;

/// The most that an animation moves on in one frame, so that it does not jump after a stall.
const MAX_FRAME_SECONDS: f32 = 0.1;
const PASTE_KEYS: &str = if cfg!(target_os = "macos") { "Cmd+V" } else { "Ctrl+V" };
