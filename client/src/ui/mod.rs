//! The screens, and the stack that holds them. They know no window and no game, and do no I/O.
//!
//! The interface is immediate: a screen's one `show` function both draws and reacts. It runs once
//! for each event with the canvas switched off, and once for each frame with no event.

mod app;
mod bookmark;
mod cabinet;
mod context;
mod controls;
mod effect;
mod event;
mod files;
mod gamepad;
mod input;
mod mailbox;
mod opening;
mod pad;
pub(crate) mod play;
mod query;
mod question;
pub(crate) mod requests;
mod route;
mod scene;
pub(crate) mod screens;
mod server;
pub(crate) mod sounds;
mod tournaments;
pub(crate) mod widgets;

pub use self::app::App;
pub use self::bookmark::Bookmark;
pub(crate) use self::cabinet::{Cabinet, Cabinets, DemoPlan, Mode, Multiplayer, SetupOption};
pub(crate) use self::context::{Screen, Toast, Ui};
#[cfg(test)]
pub(crate) use self::controls::Keymap;
pub(crate) use self::controls::{Action, Control, GLOBAL_CONTROLS};
pub use self::effect::Listening;
pub(crate) use self::effect::{Effect, Folder, Port, StoredFile};
pub use self::event::{Device, Event, Finger, Gamepad, Press};
pub(crate) use self::files::Write;
pub(crate) use self::gamepad::{BUTTON_LABELS, MENU_KEYS};
pub(crate) use self::mailbox::{Shared, Transports};
pub(crate) use self::opening::GameScreens;
pub use self::opening::Opening;
pub(crate) use self::pad::{Pad, Steering, Stroke};
pub(crate) use self::query::{Poller, Query};
pub(crate) use self::question::Question;
pub(crate) use self::route::Route;
pub(crate) use self::scene::{
    Crash, GHOST_OPACITY, HINT_BAR_HEIGHT, MAX_FRAME_SECONDS, Scene, StoryPage, Tag, Verdict, View,
    seat_color,
};
pub(crate) use self::server::Server;
pub(crate) use self::tournaments::BracketPoller;
