//! The server's clock, by which duels and parties step. It waits for inputs only for lag compensation.
//! In lockstep it ignores the time, and steps once everybody has answered.

use std::time::Duration;

use arcade_games::{Input, Key, LateInput};
use arcade_protocol::{Schedule, ServerTime, Stage};

use super::core::RoomCore;
use super::input_queue::InputQueue;
use super::member::Member;
use crate::Output;
use crate::context::Context;

/// Clocks start on multiples of this, so that many rooms step on one wake-up of the server.
const GRID: Duration = Duration::from_millis(10);
/// How often a delayed step looks for the late keys.
const GRACE_POLL_PERIOD: Duration = Duration::from_millis(20);

#[derive(Clone, Copy)]
pub(super) struct Clock {
    schedule: Schedule,
    /// When a delayed step is next tried. Afterwards the room catches up with its schedule.
    waits_until: Duration,
}

impl Clock {
    /// Starts after the game's countdown, in a new epoch.
    pub(super) fn start(core: &mut RoomCore, now: Duration) -> Self {
        Self::start_in(Duration::from_secs(core.spec().countdown_seconds.into()), core, now)
    }

    /// The same after any `countdown`.
    pub(super) fn start_in(countdown: Duration, core: &mut RoomCore, now: Duration) -> Self {
        core.next_epoch();
        core.reset_grace();
        core.members.iter_mut().for_each(|member| member.inputs = InputQueue::default());
        let at = now + countdown;
        let at = Duration::from_nanos_u128(at.as_nanos().next_multiple_of(GRID.as_nanos()));
        let at = if core.is_lockstep() { now } else { at };
        let schedule = Schedule { from: core.tick(), at, rate: core.rate() };
        Self { schedule, waits_until: Duration::ZERO }
    }

    /// Starts anew if that makes the countdown shorter.
    pub(super) fn shorten_countdown(
        &mut self,
        countdown: Duration,
        core: &mut RoomCore,
        now: Duration,
    ) {
        if self.schedule.at > now + countdown + GRID {
            *self = Self::start_in(countdown, core, now);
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

    pub(super) fn next_step(self, core: &RoomCore) -> Duration {
        if !core.is_lockstep() {
            return self.schedule.due(core.tick() + 1).max(self.waits_until);
        }
        let present = || core.members.iter().filter(|member| member.connection().is_some());
        let has_answered = |it: &Member| it.inputs.has_answered(core.tick());
        if present().next().is_some() && present().all(has_answered) {
            self.schedule.at
        } else {
            Duration::MAX
        }
    }

    /// Puts the next step off if it must wait for a teammate's keys, and tells whether it has.
    pub(super) fn waits_for_team(&mut self, core: &mut RoomCore, cx: &mut Context) -> bool {
        let waits = late_input(core, cx) == LateInput::WaitForAll
            && core.waits_for_team(self.schedule, GRID, cx.now);
        if waits {
            self.waits_until = cx.now + GRID;
        }
        waits
    }

    /// Plays the next step, with the room's own `inputs` and then those of its members. Lag
    /// compensation may hold a seat, or delay the step.
    pub(super) fn step(&mut self, core: &mut RoomCore, mut inputs: Vec<Input>, cx: &mut Context) {
        let (tick, due) = (core.tick() + 1, self.next_step(core));
        core.note_late_keys();
        match late_input(core, cx) {
            LateInput::NoWait => {}
            LateInput::WaitForAll => inputs.extend(core.forgive_unseen_hits()),
            LateInput::HoldSeat => {
                let waiting = core.seats_to_wait_for(Duration::from_secs(1) / core.rate(), cx.now);
                inputs.extend(waiting.into_iter().map(|seat| Input::press(seat, Key::Wait)));
            }
            LateInput::DelayStep => {
                if !core.seats_to_wait_for(GRACE_POLL_PERIOD, cx.now).is_empty() {
                    self.waits_until = due + GRACE_POLL_PERIOD;
                    return core.flush(cx);
                }
            }
        }
        inputs.extend(core.members.iter_mut().flat_map(|member| member.inputs.take_due(tick)));
        core.step(&inputs, core.rate(), cx);
        core.members.iter_mut().for_each(|member| member.inputs.has_seen_step = true);
        cx.outputs.push(Output::Stepped((!core.is_lockstep()).then_some(due)));
    }
}

fn late_input(core: &RoomCore, cx: &Context) -> LateInput {
    if cx.config.grace && !core.is_lockstep() { core.spec().late_input } else { LateInput::NoWait }
}
