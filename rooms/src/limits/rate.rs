//! Counting how often something happens, with the time as an argument.

use std::collections::HashMap;
use std::hash::Hash;
use std::time::Duration;

const SWEEP_PERIOD: Duration = Duration::from_secs(10);

/// An allowance that may be spent at once, and comes back evenly over its window.
#[derive(Clone, Copy, Debug)]
pub struct Rate {
    count: u32,
    window: Duration,
}

impl Rate {
    /// A rate by the second, of which `burst_seconds` can be saved up.
    pub fn per_second(count: u32, burst_seconds: u32) -> Self {
        let window = Duration::from_secs(burst_seconds.into());
        Self { count: count.saturating_mul(burst_seconds), window }
    }

    /// A rate by the second, of which `burst` can be spent at once.
    pub fn with_burst(per_second: u32, burst: u32) -> Self {
        Self { count: burst, window: Duration::from_secs(burst.into()) / per_second.max(1) }
    }

    /// A rate by the minute.
    pub fn per_minute(count: u32) -> Self {
        Self { count, window: Duration::from_secs(60) }
    }

    /// A rate by the hour.
    pub fn per_hour(count: u32) -> Self {
        Self { count, window: Duration::from_secs(60 * 60) }
    }

    /// How long one use takes to come back.
    fn interval(self) -> Duration {
        (self.window / self.count.max(1)).max(Duration::from_nanos(1))
    }
}

/// What has been spent of a [`Rate`], kept as the time at which all of it is back.
#[derive(Clone, Copy, Debug, Default)]
pub struct Meter(Duration);

impl Meter {
    /// How much can be spent now.
    pub fn left(self, rate: Rate, now: Duration) -> u32 {
        let unspent = rate.window.saturating_sub(self.0.saturating_sub(now));
        (unspent.as_nanos() / rate.interval().as_nanos()).min(rate.count.into()) as u32
    }

    /// Spends `count`, into debt if need be.
    pub fn spend(&mut self, count: u32, rate: Rate, now: Duration) {
        self.0 = self.0.max(now) + rate.interval() * count;
    }

    /// Spends one if one is left.
    pub fn take(&mut self, rate: Rate, now: Duration) -> bool {
        let has_one = self.left(rate, now) > 0;
        self.spend(has_one.into(), rate, now);
        has_one
    }
}

/// What one address or key has used of its limits.
pub trait Usage: Default {
    /// Whether it is the same as the default by now, and can be forgotten.
    fn is_unused(&self, now: Duration) -> bool;
}

impl Usage for Meter {
    fn is_unused(&self, now: Duration) -> bool {
        self.0 <= now
    }
}

/// A [`Usage`] for each `K`. Unused ones are forgotten.
pub struct UsageMap<K, T> {
    usages: HashMap<K, T>,
    next_sweep: Duration,
}

impl<K, T> Default for UsageMap<K, T> {
    fn default() -> Self {
        Self { usages: HashMap::new(), next_sweep: Duration::ZERO }
    }
}

impl<K: Hash + Eq, T: Usage> UsageMap<K, T> {
    /// The usage of `key`.
    pub fn usage(&mut self, key: K, now: Duration) -> &mut T {
        if now >= self.next_sweep {
            self.next_sweep = now + SWEEP_PERIOD;
            self.usages.retain(|_, usage| !usage.is_unused(now));
            self.usages.shrink_to(self.usages.len() * 2);
        }
        self.usages.entry(key).or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_allowance_is_spent_at_once_and_comes_back_evenly() {
        let (mut meter, rate) = (Meter::default(), Rate::per_minute(7));
        let mut taken = |at| (0..99).filter(|_| meter.take(rate, Duration::from_secs(at))).count();
        assert_eq!([0, 8, 9, 30, 9999].map(&mut taken), [7, 0, 1, 2, 7]);
    }

    #[test]
    fn only_unused_meters_are_forgotten() {
        let mut ledger = UsageMap::<u8, Meter>::default();
        for (last, rate) in [(1, Rate::per_minute(1)), (2, Rate::per_hour(1))] {
            ledger.usage(last, Duration::ZERO).take(rate, Duration::ZERO);
        }
        let later = Duration::from_secs(61);
        assert!(!ledger.usage(2, later).is_unused(later));
        assert_eq!(ledger.usages.len(), 1);
    }
}
