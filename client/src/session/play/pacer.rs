//! When each tick is shown, on the client's own clock.

use std::time::Duration;

use arcade_protocol::Tick;

/// The most that slewing speeds a game up or slows it down.
const MAX_SLEW: f64 = 0.1;

/// Times are seconds as `f64`, since a match can have started before this program did.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pacer {
    from: Tick,
    at: f64,
    rate: f64,
}

impl Pacer {
    /// Shows `from` until `at`, and then `rate` ticks a second.
    pub(super) fn new(from: Tick, at: f64, rate: u32) -> Self {
        Self { from, at, rate: rate.into() }
    }

    /// How many ticks the clock is past `tick`, with a fraction; negative before it.
    pub(super) fn past(&self, tick: Tick, now: Duration) -> f64 {
        (now.as_secs_f64() - self.at) * self.rate - (f64::from(tick.0) - f64::from(self.from.0))
    }

    /// The seconds by which `tick` is overdue; negative before it is due.
    pub(super) fn overdue(&self, tick: Tick, now: Duration) -> f64 {
        self.past(tick, now) / self.rate
    }

    pub(super) fn countdown(&self, now: Duration) -> Option<Duration> {
        Duration::try_from_secs_f64(self.at - now.as_secs_f64()).ok().filter(|left| !left.is_zero())
    }

    /// Makes every tick due `seconds` later.
    pub(super) fn delay(&mut self, seconds: f64) {
        self.at += seconds;
    }

    /// Moves the start towards `at`: at once during the countdown, and unnoticeably after it.
    pub(super) fn slew(&mut self, at: f64, elapsed: Duration, now: Duration) {
        let most = match self.countdown(now) {
            Some(_) => f64::INFINITY,
            None => elapsed.as_secs_f64() * MAX_SLEW,
        };
        self.at += (at - self.at).clamp(-most, most);
    }
}
