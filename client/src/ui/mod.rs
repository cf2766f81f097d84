//! The screens, and the stack that holds them. Nothing here knows of a window.
//!
//! The interface is immediate: a screen's one `show` function both draws and reacts. It runs once
//! for each input with the canvas switched off, and once for each frame with no input.

mod app;
mod context;
mod controls;
mod demo;
mod input;
mod link;
pub(crate) mod play;
pub(crate) mod screens;
pub(crate) mod widgets;

pub use self::app::{App, Door, Opening, Start, ThisComputer};
pub(crate) use self::context::{Screen, Ui};
pub(crate) use self::controls::{Control, Does, GLOBAL_CONTROLS};
pub(crate) use self::demo::Demo;
pub use self::input::{Input, Press};
