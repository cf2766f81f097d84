//! Whom a quick match may pair.

use std::time::Duration;

use arcade_protocol::{PlayerKey, Rating};

use crate::Account;

/// The gap between two ratings that is taken at once, and what each second of waiting adds.
const FIRST_GAP: u64 = 100;
const GAP_PER_SECOND: u64 = 50;
/// What a recent opponent adds to the gap, so that they wait five seconds for somebody new.
const REPEAT_GAP: u64 = FIRST_GAP + 5 * GAP_PER_SECOND;

/// The last opponents that the queue gave a player, newest first. Avoiding the last two soon gives
/// them the three different opponents that a place on a ladder needs.
pub(crate) type RecentOpponents = [Option<ShortKey>; 2];
/// The start of a key, which is enough to know an opponent again.
pub(crate) type ShortKey = [u8; 8];

/// A player who waits for a quick duel.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Seeker {
    pub(crate) key: Option<PlayerKey>,
    pub(crate) is_bot: bool,
    pub(crate) takes_bots: bool,
    pub(crate) rating: Rating,
    pub(crate) since: Duration,
    pub(crate) recent: RecentOpponents,
}

impl Seeker {
    pub(crate) fn new(account: &Account, asks_for_bots: bool, now: Duration) -> Self {
        let (is_bot, rating) = (account.bot, account.rating.unwrap_or(Rating::START));
        let (key, takes_bots) = (account.key(), is_bot || asks_for_bots);
        Self { key, is_bot, takes_bots, rating, since: now, recent: RecentOpponents::default() }
    }

    pub(crate) fn asks_for_bots(&self) -> bool {
        self.takes_bots && !self.is_bot
    }

    /// Whether the two may meet, sooner or later.
    pub(crate) fn suits(&self, other: &Self) -> bool {
        (self.key.is_none() || self.key != other.key)
            && (self.takes_bots || !other.is_bot)
            && (other.takes_bots || !self.is_bot)
    }

    pub(crate) fn short_key(&self) -> Option<ShortKey> {
        self.key?.0.first_chunk().copied()
    }

    fn has_met(&self, other: &Self) -> bool {
        other.key.is_some() && self.recent.contains(&other.short_key())
    }

    /// How far apart they are at the least, given how little may be known of them, and more if they
    /// have just met.
    pub(crate) fn gap(&self, other: &Self) -> u64 {
        let doubt = (u64::from(self.rating.deviation) + u64::from(other.rating.deviation)) / 2;
        let apart = u64::from(self.rating.points.abs_diff(other.rating.points));
        let gap = if self.is_bot == other.is_bot { apart.saturating_sub(doubt) } else { 0 };
        if self.has_met(other) || other.has_met(self) { gap + REPEAT_GAP } else { gap }
    }

    /// Whether they have waited long enough for their gap.
    pub(crate) fn is_near(&self, other: &Self, now: Duration) -> bool {
        self.is_near_after(other, now.saturating_sub(self.since.min(other.since)).as_secs())
    }

    pub(crate) fn is_near_after(&self, other: &Self, seconds: u64) -> bool {
        self.gap(other) <= FIRST_GAP + GAP_PER_SECOND * seconds
    }
}
