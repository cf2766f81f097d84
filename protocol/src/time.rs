//! Ticks, the schedule that they follow, and points in time.

use std::fmt;
use std::ops::Add;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

/// A count of steps. Tick 0 is a game's start, and tick `n` is its state after `n` steps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Tick(pub u32);

impl Tick {
    /// The steps from `earlier` to this tick, or 0 if it is not earlier.
    pub const fn since(self, earlier: Self) -> u32 {
        self.0.saturating_sub(earlier.0)
    }
}

impl Add<u32> for Tick {
    type Output = Self;

    fn add(self, steps: u32) -> Self {
        Self(self.0.saturating_add(steps))
    }
}

/// When each tick is due.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Schedule {
    /// The tick that stands at `at`.
    pub from: Tick,
    /// When the clock starts. The first step follows one period later.
    pub at: Duration,
    /// Ticks in a second, at least 1.
    pub rate: u32,
}

impl Schedule {
    /// When `tick` is due.
    pub fn due(&self, tick: Tick) -> Duration {
        self.at + Duration::from_secs(tick.since(self.from).into()) / self.rate
    }
}

/// A reading of a server's clock in milliseconds. It wraps, so only differences have meaning.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ServerTime(pub u32);

impl ServerTime {
    /// The reading at `now`, the time since the server started.
    pub const fn at(now: Duration) -> Self {
        Self(now.as_millis() as u32)
    }

    /// The milliseconds from `earlier` to this reading; negative if `earlier` is later.
    pub const fn since(self, earlier: Self) -> i32 {
        self.0.wrapping_sub(earlier.0).cast_signed()
    }
}

/// Seconds since 1970 in UTC. It displays as RFC 3339.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Timestamp(pub i64);

impl Timestamp {
    /// The system clock's time.
    pub fn now() -> Self {
        let elapsed = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        Self(elapsed.as_secs().try_into().unwrap_or(i64::MAX))
    }

    /// The day, such as `2026-12-25`.
    pub fn date(self) -> String {
        self.civil().date().to_string()
    }

    /// The day and the minute, such as `2026-12-25 18:30 UTC`.
    pub fn minute(self) -> String {
        format!("{} {:02}:{:02} UTC", self.date(), self.civil().hour(), self.civil().minute())
    }

    fn civil(self) -> jiff::civil::DateTime {
        jiff::tz::Offset::UTC.to_datetime(self.calendar())
    }

    fn calendar(self) -> jiff::Timestamp {
        jiff::Timestamp::from_second(self.0).unwrap_or_default()
    }
}

impl fmt::Display for Timestamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.calendar().fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_schedule_does_not_drift_at_an_uneven_rate() {
        let schedule = Schedule { from: Tick(5), at: Duration::from_secs(2), rate: 7 };
        assert_eq!(schedule.due(Tick(5 + 7000)), Duration::from_secs(1002));
    }

    #[test]
    fn server_time_differences_survive_the_wrap() {
        let before = ServerTime::at(Duration::from_millis(u64::from(u32::MAX) - 4));
        let after = ServerTime::at(Duration::from_millis(u64::from(u32::MAX) + 6));
        assert_eq!((after.since(before), before.since(after)), (10, -10));
    }

    #[test]
    fn any_timestamp_can_be_shown() {
        assert_eq!(Timestamp(1_798_223_400).to_string(), "2026-12-25T18:30:00Z");
        assert_eq!(Timestamp(i64::MAX).date(), "1970-01-01");
    }
}
