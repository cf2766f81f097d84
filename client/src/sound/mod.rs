//! Music and effects, synthesised from scores off the game's thread.

// The targets that maudio has bindings for, as in `Cargo.toml`.
#[cfg_attr(
    not(any(
        target_arch = "aarch64",
        all(target_arch = "x86_64", not(target_env = "musl")),
        all(target_arch = "x86", target_os = "linux", target_env = "gnu"),
    )),
    path = "no_device.rs"
)]
mod device;
mod filter;
mod library;
mod mixer;
mod pitch;
mod player;
mod score;
#[cfg(test)]
mod tests;
mod voice;

use std::sync::mpsc::{self, Sender};
use std::thread;

pub(crate) use library::{Sound, Soundtrack, Tune, soundtrack};
use mixer::Command;

/// Frames a second. The device resamples if it runs at another rate.
const RATE: f32 = 48_000.0;

/// A left and a right sample.
type Frame = [f32; 2];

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

    /// Plays an effect once.
    pub(crate) fn effect(&self, sound: Sound) {
        self.send(Command::Effect(sound));
    }

    /// Fades to a looping tune, or to silence. Asking for the same tune again changes nothing.
    pub(crate) fn music(&self, tune: Option<Tune>) {
        self.send(Command::Music(tune));
    }

    /// Sets the volumes, from 0 to 1 as the ear hears it. Both are 1 at first.
    pub(crate) fn volumes(&self, music: f32, effects: f32) {
        self.send(Command::Volumes { music, effects });
    }

    fn send(&self, command: Command) {
        // The thread has ended if there is no device, and the game goes on without it.
        let _ = self.commands.send(command);
    }
}
