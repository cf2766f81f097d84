//! The server's clock, by which duels and parties step. It waits for inputs only out of grace,
//! and in lockstep, where it waits for everybody's and for nothing else.

use std::time::Duration;

use arcade_games::{Input, Key};
use arcade_protocol::{Schedule, ServerTime, Stage};

use super::input_queue::InputQueue;
use super::member::Member;
use super::series::Series;
use crate::Output;
use crate::context::Context;

/// Clocks start on multiples of this, so that many rooms step on one wake-up of the server.
const GRID: Duration = Duration::from_millis(10);
/// How often a duel that waits out of grace looks again.
const LOOK_AGAIN: Duration = Duration::from_millis(20);

#[derive(Clone, Copy)]
pub(super) struct Clock {
    schedule: Schedule,
    /// When a duel that waits out of grace looks again. Afterwards it catches up.
    waits_until: Duration,
}

impl Clock {
    /// Starts after the game's countdown, in a new epoch.
    pub(super) fn start(series: &mut Series, now: Duration) -> Self {
        Self::start_in(Duration::from_secs(series.spec().countdown_seconds.into()), series, now)
    }

    /// The same after any `countdown`.
    pub(super) fn start_in(countdown: Duration, series: &mut Series, now: Duration) -> Self {
        series.next_epoch();
        series.reset_grace();
        series.members.iter_mut().for_each(|member| member.inputs = InputQueue::default());
        let at = now + countdown;
        let at = Duration::from_nanos_u128(at.as_nanos().next_multiple_of(GRID.as_nanos()));
        let at = if series.is_lockstep() { now } else { at };
        let schedule = Schedule { from: series.tick(), at, rate: series.rate() };
        Self { schedule, waits_until: Duration::ZERO }
    }

    /// Starts anew if that makes the countdown shorter.
    pub(super) fn hasten(&mut self, countdown: Duration, series: &mut Series, now: Duration) {
        if self.schedule.at > now + countdown + GRID {
            *self = Self::start_in(countdown, series, now);
        }
    }

    pub(super) fn stage(self, now: Duration) -> Stage {
        let Schedule { from, at, .. } = self.schedule;
        let countdown_ms = at.saturating_sub(now).as_millis() as u32;
        Stage::Playing { from, at: ServerTime::at(at), countdown_ms }
    }

    /// Whether steps are being played, and can carry the answer to a probe.
    pub(super) fn steps_soon(self, now: Duration) -> bool {
        now >= self.schedule.at
    }

    pub(super) fn next_step(self, series: &Series) -> Duration {
        if !series.is_lockstep() {
            return self.schedule.due(series.tick() + 1).max(self.waits_until);
        }
        let present = || series.members.iter().filter(|member| member.connection().is_some());
        let has_answered = |it: &Member| it.inputs.has_answered(series.tick());
        if present().next().is_some() && present().all(has_answered) {
            self.schedule.at
        } else {
            Duration::MAX
        }
    }

    /// Plays the next step, with the room's own `inputs` and then those of its members. Out of grace
    /// a party's seat sits the step out, and a duel puts it off.
    pub(super) fn step(&mut self, series: &mut Series, mut inputs: Vec<Input>, cx: &mut Context) {
        let (tick, due) = (series.tick() + 1, self.next_step(series));
        series.note_late_keys();
        if cx.config.grace && !series.is_lockstep() {
            if series.spec().has_lobby {
                let waiting = series.give_grace(Duration::from_secs(1) / series.rate(), cx.now);
                inputs.extend(waiting.into_iter().map(|seat| Input::press(seat, Key::Wait)));
            } else if !series.give_grace(LOOK_AGAIN, cx.now).is_empty() {
                self.waits_until = due + LOOK_AGAIN;
                return series.flush(cx);
            }
        }
        inputs.extend(series.members.iter_mut().flat_map(|member| member.inputs.take_due(tick)));
        series.step(&inputs, series.rate(), cx);
        series.members.iter_mut().for_each(|member| member.inputs.has_seen_step = true);
        cx.outputs.push(Output::Stepped((!series.is_lockstep()).then_some(due)));
    }
}
