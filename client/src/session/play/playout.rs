//! A spectator's buffer, which turns steps that come in bursts into steps that come evenly.

use std::collections::VecDeque;
use std::time::Duration;

use arcade_protocol::ServerMessage;

/// How long a step waits after the buffer has run dry.
const CUSHION: Duration = Duration::from_millis(200);
/// With more than this waiting, steps play a quarter faster.
const HURRY: Duration = Duration::from_millis(600);
/// With more than this waiting, steps play at once.
const SKIP: Duration = Duration::from_secs(3);

#[derive(Default)]
pub(super) struct Playout {
    queue: VecDeque<ServerMessage>,
    next_step: Duration,
    /// When the last step was due.
    pub(super) last_step: Duration,
}

impl Playout {
    pub(super) fn push(&mut self, message: ServerMessage, now: Duration) {
        if self.queue.is_empty() && now > self.next_step {
            self.next_step = now + CUSHION;
        }
        self.queue.push_back(message);
    }

    /// The next message, if its time has come. Steps come `period` apart.
    pub(super) fn pop(&mut self, period: Duration, now: Duration) -> Option<ServerMessage> {
        if matches!(self.queue.front()?, ServerMessage::Delta(_)) {
            let waiting = period.saturating_mul(self.queue.len() as u32);
            if now < self.next_step && waiting < SKIP {
                return None;
            }
            self.last_step = self.next_step.min(now);
            self.next_step = self.last_step + if waiting > HURRY { period * 4 / 5 } else { period };
        }
        self.queue.pop_front()
    }
}
