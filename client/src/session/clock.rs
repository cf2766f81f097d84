//! Measuring the connection: how long a round trip takes, and how early a key must leave.
//!
//! An echo gives a probe's arrival by the server's clock. Subtracting its departure by our clock
//! leaves the uplink's delay plus the offset between the clocks. That sum is all that is needed to
//! turn a deadline on the server into a time to send.

use std::collections::VecDeque;
use std::time::Duration;

use arcade_protocol::{Echo, ServerTime};

const SAMPLES: usize = 16;
/// The first probes come fast, so that the clock is set before a countdown ends.
const QUICK_PROBES: u32 = 10;
const QUICK_PERIOD: Duration = Duration::from_millis(100);
const PERIOD: Duration = Duration::from_secs(1);
/// Covers a frame between a key and its sending, and the timers at both ends.
const BASE_MARGIN_MS: i64 = 25;
const BAD_ROUND_TRIP: Duration = Duration::from_millis(250);
const BAD_JITTER_MS: i64 = 80;
/// Longer than a server holds steps back, or waits for another player.
const BAD_SILENCE: Duration = Duration::from_millis(1200);

#[derive(Default)]
pub(super) struct Clock {
    probes_sent: u32,
    next_probe: Duration,
    in_flight: VecDeque<(u8, Duration)>,
    /// When the first probe after the server's last message was sent.
    waiting_since: Option<Duration>,
    /// The first sum, from which the others are counted, so that none of them wraps.
    base: Option<i32>,
    uplinks_ms: VecDeque<i32>,
    round_trips: VecDeque<Duration>,
}

impl Clock {
    /// The number of a probe to send now, if one is due.
    pub(super) fn probe(&mut self, now: Duration) -> Option<u8> {
        if now < self.next_probe {
            return None;
        }
        self.probes_sent = self.probes_sent.wrapping_add(1);
        self.next_probe = now + if self.probes_sent < QUICK_PROBES { QUICK_PERIOD } else { PERIOD };
        self.waiting_since.get_or_insert(now);
        push_bounded(&mut self.in_flight, (self.probes_sent as u8, now));
        Some(self.probes_sent as u8)
    }

    /// Any message shows that the connection is alive.
    pub(super) fn note_message(&mut self) {
        self.waiting_since = None;
    }

    pub(super) fn unanswered_for(&self, now: Duration) -> Duration {
        self.waiting_since.map_or(Duration::ZERO, |since| now.saturating_sub(since))
    }

    pub(super) fn note_echo(&mut self, echo: Echo, now: Duration) {
        let index = self.in_flight.iter().position(|&(probe, _)| probe == echo.probe);
        let Some((_, sent)) = index.and_then(|index| self.in_flight.remove(index)) else { return };
        let sum = echo.arrived.since(ServerTime::at(sent));
        push_bounded(&mut self.uplinks_ms, sum.wrapping_sub(*self.base.get_or_insert(sum)));
        // An echo cannot say how much longer than that it was held.
        if echo.held_ms < u8::MAX {
            let held = Duration::from_millis(echo.held_ms.into());
            push_bounded(&mut self.round_trips, now.saturating_sub(sent + held));
        }
    }

    /// The least uplink sum, and how far above it three quarters of them stay. A rare stall thus
    /// does not make the player lead by its length.
    fn uplink(&self) -> Option<(i64, i64)> {
        let mut sums: Vec<i64> = self.uplinks_ms.iter().map(|&sum| sum.into()).collect();
        sums.sort_unstable();
        let least = *sums.first()?;
        Some((least, sums[(sums.len() - 1) * 3 / 4] - least))
    }

    /// The time here, in seconds, by which a message must leave to arrive before `deadline`.
    pub(super) fn send_by(&self, deadline: ServerTime, now: Duration) -> Option<f64> {
        let (least, jitter) = self.uplink()?;
        let ahead = i64::from(deadline.since(ServerTime::at(now)).wrapping_sub(self.base?));
        Some(now.as_secs_f64() + (ahead - least - 2 * jitter - BASE_MARGIN_MS) as f64 / 1000.0)
    }

    pub(super) fn round_trip(&self) -> Option<Duration> {
        let mut recent: Vec<_> = self.round_trips.iter().rev().take(5).copied().collect();
        recent.sort_unstable();
        recent.get(recent.len() / 2).copied()
    }

    pub(super) fn is_bad(&self, now: Duration) -> bool {
        self.unanswered_for(now) > BAD_SILENCE
            || self.round_trip().is_some_and(|time| time > BAD_ROUND_TRIP)
            || self.uplink().is_some_and(|(_, jitter)| jitter > BAD_JITTER_MS)
    }
}

fn push_bounded<T>(queue: &mut VecDeque<T>, item: T) {
    if queue.len() == SAMPLES {
        queue.pop_front();
    }
    queue.push_back(item);
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A clock that has measured these uplink delays, to a server whose clock is `gap` ahead.
    fn measured(gap: u32, delays_ms: &[u32]) -> Clock {
        let mut clock = Clock::default();
        for (second, &delay) in (0..).zip(delays_ms) {
            let sent = Duration::from_secs(second);
            let arrived = ServerTime(gap.wrapping_add(second as u32 * 1000 + delay));
            let echo = Echo { probe: clock.probe(sent).unwrap(), arrived, held_ms: 7 };
            clock.note_echo(echo, sent + Duration::from_millis(2 * u64::from(delay) + 7));
            clock.note_message();
        }
        clock
    }

    fn lead_ms(gap: u32, delays_ms: &[u32]) -> i64 {
        let (deadline, now) = (ServerTime(gap.wrapping_add(60_000)), Duration::from_secs(50));
        ((60.0 - measured(gap, delays_ms).send_by(deadline, now).unwrap()) * 1000.0).round() as i64
    }

    #[test]
    fn the_lead_is_the_uplink_and_a_margin_whatever_the_servers_clock_reads() {
        for gap in [0, 123_456, i32::MAX as u32 - 100, u32::MAX - 2000] {
            assert_eq!(lead_ms(gap, &[100; 8]), 125);
            assert_eq!(lead_ms(gap, &[90, 110, 90, 110, 90, 110]), 155);
        }
    }

    #[test]
    fn one_stall_does_not_lengthen_the_lead() {
        assert_eq!(lead_ms(0, &[100, 100, 600, 100, 100, 100]), 125);
    }

    #[test]
    fn a_slow_line_is_bad_and_a_quick_one_is_not() {
        let (quick, slow) = (measured(0, &[20; 6]), measured(0, &[200; 6]));
        assert_eq!(quick.round_trip(), Some(Duration::from_millis(40)));
        assert_eq!([quick, slow].map(|clock| clock.is_bad(Duration::from_secs(6))), [false, true]);
    }
}
