//! Sound on a desktop, off the game's thread.

use std::sync::mpsc::{self, Sender};
use std::thread;

use super::{Command, Soundtrack, device};

/// The game's handle on the sound thread, which ends when this is dropped. No method blocks.
pub(crate) struct Speaker {
    commands: Sender<Command>,
}

impl Speaker {
    /// Returns at once. With no sound device the speaker stays silent.
    pub(crate) fn open(soundtracks: Vec<Soundtrack>) -> Self {
        let (commands, inbox) = mpsc::channel();
        let thread = thread::Builder::new().name("sound".into());
        if let Err(error) = thread.spawn(move || device::run(&soundtracks, &inbox)) {
            tracing::debug!(%error, "no sound: its thread did not start");
        }
        Self { commands }
    }

    pub(crate) fn send(&self, command: Command) {
        // The thread has ended if there is no device, and the game goes on without it.
        let _ = self.commands.send(command);
    }
}
