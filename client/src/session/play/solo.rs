//! A player who holds every seat. The game runs on their own clock, and the room follows.

use std::time::Duration;

use arcade_protocol::limits::MAX_PACE;
use arcade_protocol::{Command, Tick};

use super::mirror::{Change, Mirror};
use super::pacer::Pacer;

/// How often the server is told how far the game has come.
const REPORTS_PER_SECOND: u32 = 10;
/// A game that falls further behind than this goes on from where it stands.
const MAX_CATCH_UP_SECONDS: f64 = 0.25;
/// After a longer freeze it counts down again, so that the freeze cannot kill the player.
const LONG_FREEZE_SECONDS: f64 = 0.75;

pub(super) struct Solo {
    /// A restart or a save. The game stands still until the server has done it.
    awaited: Option<Command>,
    is_paused: bool,
    /// The multiple of real time at which a demonstration runs.
    pub(super) pace: u8,
    /// The last tick that the server was told is complete.
    reported: Tick,
    last_advance: Duration,
}

impl Solo {
    pub(super) fn new(mirror: &Mirror, now: Duration) -> Self {
        let reported = mirror.prediction.shown();
        Self { awaited: None, is_paused: false, pace: 1, reported, last_advance: now }
    }

    pub(super) fn is_saving(&self) -> bool {
        self.awaited == Some(Command::Save)
    }

    pub(super) fn follow(&mut self, change: Change, mirror: &mut Mirror) {
        if change == Change::NewMatch {
            (self.pace, mirror.pacer) = (1, None);
            self.awaited.take_if(|command| *command == Command::Restart);
        }
        if mirror.is_over() && change >= Change::Epoch {
            mirror.stop();
            mirror.prediction.rewind();
        }
        if mirror.is_over() || change >= Change::Resync {
            self.reported = mirror.prediction.confirmed().0;
        }
    }

    pub(super) fn advance(&mut self, mirror: &mut Mirror, now: Duration) {
        self.last_advance = now;
        if self.is_paused || self.awaited.is_some() || has_ended(mirror) {
            return;
        }
        let next = mirror.prediction.shown() + 1;
        match &mut mirror.pacer {
            Some(_) if !mirror.prediction.has_luck() => {}
            Some(pacer) if pacer.overdue(next, now) < LONG_FREEZE_SECONDS || mirror.spec.demo => {
                if pacer.overdue(next, now) > MAX_CATCH_UP_SECONDS {
                    pacer.delay(pacer.overdue(next, now));
                }
            }
            _ => self.count_down(mirror, now),
        }
        while mirror.is_tick_due(now) && !has_ended(mirror) {
            mirror.show_next();
        }
        let unreported = mirror.prediction.shown().since(self.reported);
        let rate = u32::from(mirror.spec.ticks_per_second);
        if unreported * REPORTS_PER_SECOND >= rate || has_ended(mirror) {
            self.report(mirror);
        }
    }

    fn count_down(&self, mirror: &mut Mirror, now: Duration) {
        if mirror.prediction.shown().0 > 0 && mirror.pacer.is_none() {
            mirror.release_keys();
        }
        let starts_at_once = mirror.spec.has_course && mirror.prediction.shown().0 == 0;
        let seconds = if starts_at_once { 0 } else { mirror.spec.countdown_seconds };
        self.run_from(mirror, now + Duration::from_secs(seconds.into()));
    }

    fn run_from(&self, mirror: &mut Mirror, at: Duration) {
        let rate = u32::from(mirror.spec.ticks_per_second) * u32::from(self.pace);
        mirror.pacer = Some(Pacer::new(mirror.prediction.shown(), at.as_secs_f64(), rate));
    }

    pub(super) fn command(&mut self, command: Command, mirror: &mut Mirror) {
        match command {
            Command::Pause | Command::Resume => {
                let pauses = command == Command::Pause;
                if std::mem::replace(&mut self.is_paused, pauses) == pauses || self.is_saving() {
                    return;
                }
                if pauses {
                    mirror.stop();
                }
            }
            Command::Restart | Command::Save => {
                if self.is_saving() || self.awaited == Some(command) {
                    return;
                }
                mirror.stop();
                self.awaited = Some(command);
                // A new match starts unpaused.
                self.is_paused &= self.is_saving();
            }
            Command::Pace(pace) if mirror.spec.demo && (1..=MAX_PACE).contains(&pace) => {
                self.pace = pace;
                if mirror.pacer.is_some() {
                    self.run_from(mirror, self.last_advance);
                }
            }
            _ => {}
        }
        self.report(mirror);
        mirror.send_command(command);
    }

    /// If the game stood still for `command`, it goes on.
    pub(super) fn command_refused(&mut self, command: Command, mirror: &mut Mirror) {
        if self.awaited == Some(command) {
            self.awaited = None;
            self.resend(mirror);
        }
    }

    /// Sends again all that the player has done since the last step that the server played.
    pub(super) fn resend(&mut self, mirror: &mut Mirror) {
        // A paused room takes no inputs, so the resume goes first.
        mirror.send_command(Command::Resume);
        self.report(mirror);
        let pace = mirror.spec.demo.then_some(Command::Pace(self.pace));
        let pause = (self.is_paused && !self.is_saving()).then_some(Command::Pause);
        for command in [pace, self.awaited, pause].into_iter().flatten() {
            mirror.send_command(command);
        }
    }

    /// Sends the inputs of the ticks that have been shown, which are complete.
    fn report(&mut self, mirror: &mut Mirror) {
        let shown = mirror.prediction.shown();
        let inputs = mirror.prediction.take_unsent(shown);
        if !inputs.is_empty() || shown > self.reported {
            self.reported = shown;
            mirror.send_inputs(inputs, shown);
        }
    }
}

/// Whether the game has reached its end, confirmed or not.
fn has_ended(mirror: &Mirror) -> bool {
    mirror.is_over() || mirror.prediction.current.placings().is_some()
}
