//! Storing one of the player's files, and hearing how that went.

use super::context::Ui;
use super::effect::{Effect, Folder};
use super::mailbox::Shared;

/// A write to a [`Folder`] that the shell has been asked for.
#[derive(Default)]
pub(crate) struct Write(Shared<Option<Result<(), String>>>);

impl Write {
    /// Stores `text` under `name`, or with none removes that file.
    pub(crate) fn start(&self, ui: &mut Ui, to: &'static Folder, name: &str, text: Option<String>) {
        ui.effects.push(Effect::Store(to, vec![(name.into(), text)], self.0.clone()));
    }

    /// Warns of a failure. True once, when it has worked.
    pub(crate) fn poll(&self, ui: &mut Ui) -> bool {
        self.0.take().is_some_and(|result| result.map_err(|why| ui.warn(why)).is_ok())
    }
}
