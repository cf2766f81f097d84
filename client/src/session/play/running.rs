//! Showing each tick when it is due.

use std::time::Duration;

use arcade_protocol::Phase;

use super::{Play, Role, keep_cue};
use crate::session::clock::Clock;
use crate::session::pacer::Pacer;

/// How often a solo client tells the server how far it has come.
const REPORTS_PER_SECOND: u32 = 10;
/// A solo game that falls further behind than this goes on from where it stands.
const MAX_CATCH_UP_SECONDS: f64 = 0.25;
/// After a longer freeze it counts down again, so that the freeze cannot kill the player.
const LONG_FREEZE_SECONDS: f64 = 0.75;
/// The clock's own margin covers this much of the wait for a frame.
const USUAL_FRAME_LAG_SECONDS: f64 = 0.017;
/// A longer wait is a freeze, which no lead should follow.
const MAX_FRAME_LAG_SECONDS: f64 = 0.07;
/// What is left of the remembered lag after each tick.
const FRAME_LAG_DECAY: f64 = 0.998;

impl Play {
    /// What is left of the countdown, while there is one.
    pub fn countdown(&self, now: Duration) -> Option<Duration> {
        self.pacer?.countdown(now)
    }

    /// Whether ticks are being shown, or counted down to.
    pub fn is_running(&self) -> bool {
        self.pacer.is_some()
    }

    /// How far the picture has moved from the previous tick to the shown one, from 0 to 1.
    pub fn progress(&self, now: Duration) -> f32 {
        let ticks = match (self.role, self.pacer) {
            (_, None) => 1.0,
            (Role::Spectator, _) => {
                now.saturating_sub(self.playout.last_step).as_secs_f64() * f64::from(self.rate())
            }
            (_, Some(pacer)) if pacer.countdown(now).is_some() => 1.0,
            (_, Some(pacer)) => pacer.past(self.prediction.shown(), now),
        };
        ticks.clamp(0.0, 1.0) as f32
    }

    pub(in crate::session) fn next_tick_in(&self, now: Duration) -> Option<Duration> {
        let overdue = self.pacer?.overdue(self.prediction.shown() + 1, now);
        // An overdue tick waits for a message, which wakes the client anyway.
        Duration::try_from_secs_f64(-overdue).ok().map(|wait| wait + Duration::from_micros(1))
    }

    pub(in crate::session) fn advance(&mut self, clock: &Clock, now: Duration) {
        let elapsed = now.saturating_sub(std::mem::replace(&mut self.last_advance, now));
        self.prediction.settle();
        match self.role {
            Role::Solo => self.advance_solo(now),
            Role::Duellist => {
                if let (Some(pacer), Phase::Playing { at, .. }) =
                    (&mut self.pacer, &self.status.phase)
                    && let Some(at) = clock.send_by(*at, now)
                {
                    // A key can be stamped for a tick until the frame that shows it.
                    let slow_frames = (self.frame_lag - USUAL_FRAME_LAG_SECONDS).max(0.0);
                    pacer.slew(at - slow_frames, elapsed, now);
                }
                self.show_due_ticks(now);
            }
            Role::Spectator => {
                let period = Duration::from_secs(1) / self.rate();
                while let Some(message) = self.playout.pop(period, now) {
                    self.apply(message, clock, now);
                }
                self.prediction.settle();
            }
        }
    }

    fn advance_solo(&mut self, now: Duration) {
        let is_held = self.wants_pause || self.is_reconnecting || self.awaited.is_some();
        if is_held || !self.has_status || self.closed.is_some() || self.has_ended() {
            return;
        }
        let next = self.prediction.shown() + 1;
        let overdue = self.pacer.map(|pacer| pacer.overdue(next, now));
        match (&mut self.pacer, overdue) {
            (Some(_), _) if !self.prediction.has_luck() => {}
            (Some(pacer), Some(overdue)) if overdue < LONG_FREEZE_SECONDS || self.terms.demo => {
                if overdue > MAX_CATCH_UP_SECONDS {
                    pacer.delay(overdue);
                }
            }
            _ => self.count_down(now),
        }
        self.show_due_ticks(now);
        let unreported = self.prediction.shown().since(self.reported);
        if unreported * REPORTS_PER_SECOND >= self.terms.ticks_per_second.into() || self.has_ended()
        {
            self.send_keys();
        }
    }

    /// Whether a solo game has reached its end, confirmed or not.
    fn has_ended(&self) -> bool {
        self.role == Role::Solo && (self.ending().is_some() || self.shown().1.outcome().is_some())
    }

    fn count_down(&mut self, now: Duration) {
        let (shown, was_running) = (self.prediction.shown(), self.pacer.is_some());
        let at = now.as_secs_f64() + f64::from(self.terms.countdown_seconds);
        self.pacer = Some(Pacer::new(shown, at, self.rate()));
        if shown.0 > 0 && !was_running {
            self.release_keys();
        }
    }

    fn show_due_ticks(&mut self, now: Duration) {
        let Some(pacer) = self.pacer else { return };
        while pacer.past(self.prediction.shown(), now) >= 1.0
            && self.prediction.has_luck()
            && !self.has_ended()
        {
            let lag = pacer.overdue(self.prediction.shown() + 1, now);
            self.frame_lag *= FRAME_LAG_DECAY;
            if lag <= MAX_FRAME_LAG_SECONDS {
                self.frame_lag = self.frame_lag.max(lag);
            }
            let game = self.prediction.games().1;
            let pilots = self.pilots.iter_mut();
            let events: Vec<_> = pilots.flat_map(|(seat, pilot)| pilot.keys(game, *seat)).collect();
            events.into_iter().for_each(|event| self.key(event));
            self.prediction.advance(&mut keep_cue(&mut self.cues));
        }
    }
}
