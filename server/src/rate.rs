//! Counting how often something happens, with the time as an argument.

use std::collections::HashMap;
use std::time::Duration;

use crate::peer::Peer;

const SWEEP_PERIOD: Duration = Duration::from_secs(10);

/// An allowance that may be spent at once, and comes back evenly over its window.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rate {
    count: u32,
    window: Duration,
}

impl Rate {
    /// A rate by the second, of which `burst_seconds` can be saved up.
    pub(crate) fn per_second(count: u32, burst_seconds: u32) -> Self {
        let window = Duration::from_secs(burst_seconds.into());
        Self { count: count.saturating_mul(burst_seconds), window }
    }

    pub(crate) fn per_minute(count: u32) -> Self {
        Self { count, window: Duration::from_secs(60) }
    }

    pub(crate) fn per_hour(count: u32) -> Self {
        Self { count, window: Duration::from_secs(60 * 60) }
    }

    /// How long one use takes to come back.
    fn interval(self) -> Duration {
        (self.window / self.count.max(1)).max(Duration::from_nanos(1))
    }
}

/// What has been spent of a [`Rate`], kept as the time at which all of it is back.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Meter(Duration);

impl Meter {
    pub(crate) fn left(self, rate: Rate, now: Duration) -> u32 {
        let unspent = rate.window.saturating_sub(self.0.saturating_sub(now));
        (unspent.as_nanos() / rate.interval().as_nanos()).min(rate.count.into()) as u32
    }

    /// Spends `count`, into debt if need be.
    pub(crate) fn spend(&mut self, count: u32, rate: Rate, now: Duration) {
        self.0 = self.0.max(now) + rate.interval() * count;
    }

    /// Spends one if one is left.
    pub(crate) fn take(&mut self, rate: Rate, now: Duration) -> bool {
        let has_one = self.left(rate, now) > 0;
        self.spend(has_one.into(), rate, now);
        has_one
    }

    pub(crate) fn is_rested(self, now: Duration) -> bool {
        self.0 <= now
    }
}

/// What is remembered of one address.
pub(crate) trait Account: Default {
    /// Whether a new account would do as well.
    fn is_settled(&self, now: Duration) -> bool;
}

/// An account for each address. Settled ones are forgotten.
#[derive(Default)]
pub(crate) struct Ledger<T> {
    accounts: HashMap<Peer, T>,
    next_sweep: Duration,
}

impl<T: Account> Ledger<T> {
    pub(crate) fn account(&mut self, peer: Peer, now: Duration) -> &mut T {
        if now >= self.next_sweep {
            self.next_sweep = now + SWEEP_PERIOD;
            self.accounts.retain(|_, account| !account.is_settled(now));
            self.accounts.shrink_to(self.accounts.len() * 2);
        }
        self.accounts.entry(peer).or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    impl Account for Meter {
        fn is_settled(&self, now: Duration) -> bool {
            self.is_rested(now)
        }
    }

    #[test]
    fn an_allowance_is_spent_at_once_and_comes_back_evenly() {
        let (mut meter, rate) = (Meter::default(), Rate::per_minute(7));
        let mut taken = |at| (0..99).filter(|_| meter.take(rate, Duration::from_secs(at))).count();
        assert_eq!([0, 8, 9, 30, 9999].map(&mut taken), [7, 0, 1, 2, 7]);
    }

    #[test]
    fn only_settled_accounts_are_forgotten() {
        let mut ledger = Ledger::<Meter>::default();
        let peer = |last| Peer::from(std::net::IpAddr::from([127, 0, 0, last]));
        for (last, rate) in [(1, Rate::per_minute(1)), (2, Rate::per_hour(1))] {
            ledger.account(peer(last), Duration::ZERO).take(rate, Duration::ZERO);
        }
        let later = Duration::from_secs(61);
        assert!(!ledger.account(peer(2), later).is_rested(later));
        assert_eq!(ledger.accounts.len(), 1);
    }
}
