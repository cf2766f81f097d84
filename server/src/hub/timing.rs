//! Counting the steps that rooms play, and how late they are.

use std::time::Duration;

use arcade_protocol::ServerMessage;

use crate::metrics::Metrics;
use crate::output::Output;

/// The steps whose messages have yet to be written.
#[derive(Default)]
pub(super) struct Timing {
    steps: u64,
    /// When each was due. A step that waited for a solo player's keys has no entry.
    due: Vec<Duration>,
}

impl Timing {
    /// Notes what one room said in one call, for which it had been waiting since `due`.
    pub(super) fn note(&mut self, said: &[Output], due: Option<Duration>) {
        let steps = steps_told(said);
        self.steps += steps as u64;
        self.due.extend(due.into_iter().flat_map(|due| std::iter::repeat_n(due, steps)));
    }

    pub(super) fn record(&mut self, metrics: &Metrics, clock: impl FnOnce() -> Duration) {
        if self.steps > 0 {
            metrics.steps.inc_by(std::mem::take(&mut self.steps));
        }
        if !self.due.is_empty() {
            let now = clock();
            for due in self.due.drain(..) {
                metrics.lateness.observe(now.saturating_sub(due).as_secs_f64());
            }
        }
    }
}

/// Every client of a room gets one message for each step, of the same kind as for the first.
fn steps_told(said: &[Output]) -> usize {
    let mut told = said.iter().filter_map(|output| match output {
        Output::Send(id, ServerMessage::Step { .. }) => Some((*id, true)),
        Output::Send(id, ServerMessage::Snapshot { .. }) => Some((*id, false)),
        _ => None,
    });
    told.next().map_or(0, |first| 1 + told.filter(|&next| next == first).count())
}
