//! When to draw: once for each refresh of the screen.
//!
//! A frame more would wait in the graphics driver's queue, and so would every frame after it.

use std::time::{Duration, Instant};

const DEFAULT_MILLIHERTZ: u32 = 60_000;
const LEAST_MILLIHERTZ: u32 = 20_000;
/// Frames come a five-hundredth slower than the stated rate, since 59.94 Hz is often called 60.
const SLACK: f64 = 1.002;

pub(super) struct Pacer {
    period: Duration,
    /// The earliest time for the next frame.
    pub(super) next: Instant,
}

impl Default for Pacer {
    fn default() -> Self {
        Self { period: period(None), next: Instant::now() }
    }
}

impl Pacer {
    pub(super) fn set_refresh_rate(&mut self, millihertz: Option<u32>) {
        if std::mem::replace(&mut self.period, period(millihertz)) != self.period {
            tracing::info!(millihertz, "following the screen's refresh rate");
        }
    }

    /// Notes a frame that began at `now`. One that is a little late does not shift the schedule.
    pub(super) fn count_frame(&mut self, now: Instant) {
        let is_on_time = (self.next..self.next + self.period / 2).contains(&now);
        self.next = if is_on_time { self.next } else { now } + self.period;
    }
}

fn period(millihertz: Option<u32>) -> Duration {
    let rate = millihertz.filter(|&rate| rate >= LEAST_MILLIHERTZ).unwrap_or(DEFAULT_MILLIHERTZ);
    Duration::from_secs_f64(SLACK * 1000.0 / f64::from(rate))
}

#[cfg(test)]
mod tests {
    use arcade_games::Dice;

    use super::*;

    #[test]
    fn nearly_every_refresh_gets_a_frame_and_none_waits_behind_two_others() {
        for (stated, hertz) in [(None, 59.94), (Some(60_000), 60.0), (Some(144_000), 143.9)] {
            let (mut pacer, mut dice) = (Pacer::default(), Dice::new(1));
            let start = pacer.next;
            pacer.set_refresh_rate(stated);
            // The screen takes one frame from the queue at each refresh.
            let (mut shown_at, mut waited) = (0.0_f64, 0.0);
            for frame in 1..=10_000 {
                let hiccup = if frame % 1000 == 0 { dice.roll(30_000) } else { 0 };
                let now = pacer.next + Duration::from_micros((dice.roll(2000) + hiccup).into());
                pacer.count_frame(now);
                let drawn_at = (now - start).as_secs_f64() * hertz;
                shown_at = (shown_at + 1.0).max(drawn_at.ceil());
                waited += shown_at - drawn_at;
                assert!(shown_at - drawn_at < 2.0, "frame {frame} at {hertz} Hz");
            }
            assert!(shown_at < 10_100.0 && waited < 8000.0, "{shown_at} and {waited} refreshes");
        }
    }
}
