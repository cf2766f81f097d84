//! A client that holds no seat. It predicts nothing, and shows the server's steps a little late.

use std::time::Duration;

use arcade_protocol::Command;

use super::controller::Outgoing;
use super::mirror::{Change, Mirror};
use super::pacer::Pacer;
use super::playout::Playout;

pub(super) struct Spectator {
    pub(super) playout: Playout,
    /// For the countdown. `None` while the game stands still.
    pub(super) pacer: Option<Pacer>,
    pub(super) outgoing: Vec<Outgoing>,
}

impl Spectator {
    pub(super) fn new(mirror: &Mirror, now: Duration) -> Self {
        let pacer = Pacer::of(mirror, now, |_| None);
        Self { playout: Playout::default(), pacer, outgoing: Vec::new() }
    }

    pub(super) fn advance(&mut self, mirror: &mut Mirror, now: Duration) {
        let period = Duration::from_secs(1) / mirror.spec.ticks_per_second.into();
        while let Some(message) = self.playout.pop(period, now) {
            if mirror.apply(message, now) >= Change::Epoch {
                mirror.prediction.rewind();
                self.pacer = Pacer::of(mirror, now, |_| None);
            }
        }
        mirror.prediction.settle();
    }

    pub(super) fn command(&mut self, command: Command) {
        if !matches!(command, Command::Pause | Command::Resume) {
            self.outgoing.push(Outgoing::Command(command));
        }
    }
}
