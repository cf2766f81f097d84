//! A client that holds no seat. It predicts nothing, and shows the server's steps a little late, so
//! that steps which come in bursts are shown evenly.

use std::collections::VecDeque;
use std::time::Duration;

use arcade_protocol::ServerMessage;

use super::mirror::{Change, Mirror};

/// How long a step waits after the buffer has been empty.
const BUFFER_DELAY: Duration = Duration::from_millis(200);
/// With more than this waiting, steps play a quarter faster.
const HURRY: Duration = Duration::from_millis(600);
/// With more than this waiting, steps play at once.
const SKIP: Duration = Duration::from_secs(3);

#[derive(Default)]
pub(super) struct Spectator {
    buffer: VecDeque<ServerMessage>,
    next_step: Duration,
    /// When the last step was due.
    pub(super) last_step: Duration,
}

impl Spectator {
    pub(super) fn receive(&mut self, message: ServerMessage, now: Duration) {
        if self.buffer.is_empty() && now > self.next_step {
            self.next_step = now + BUFFER_DELAY;
        }
        self.buffer.push_back(message);
    }

    pub(super) fn advance(&mut self, mirror: &mut Mirror, now: Duration) {
        let period = Duration::from_secs(1) / mirror.spec.ticks_per_second.into();
        while let Some(message) = self.pop_due(period, now) {
            if mirror.apply(message, now) >= Change::Epoch {
                mirror.sync(now, |_| None);
            }
        }
        mirror.prediction.settle();
    }

    /// The next message, if its time has come. Steps come `period` apart.
    fn pop_due(&mut self, period: Duration, now: Duration) -> Option<ServerMessage> {
        if matches!(self.buffer.front()?, ServerMessage::Delta(_)) {
            let waiting = period.saturating_mul(self.buffer.len() as u32);
            if now < self.next_step && waiting < SKIP {
                return None;
            }
            self.last_step = self.next_step.min(now);
            self.next_step = self.last_step + if waiting > HURRY { period * 4 / 5 } else { period };
        }
        self.buffer.pop_front()
    }
}
