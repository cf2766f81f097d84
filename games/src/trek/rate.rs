//! How often the enemies come, and how fast they fly.
//!
//! Level 2 must end however many points a player has saved up. A ram costs five kills, so the
//! score falls once more than one enemy in six gets through. The rate alone would not see to that,
//! as a beam kills a whole line, so the pace rises too, until an enemy crosses the reach of a laser
//! in about one reload.

use super::rules::TICKS_PER_SECOND;
use super::space::PIXEL;

pub(super) const TICKS_PER_MINUTE: u16 = 60 * TICKS_PER_SECOND;
/// The rates that the player can choose in level 1, in enemies a minute.
const CHOICES: [u16; 9] = [3, 4, 6, 10, 15, 20, 30, 45, 60];
pub(super) const START: u16 = 6;
/// One enemy in every tick.
pub(super) const MAX: u16 = TICKS_PER_MINUTE;

/// Level 2 starts at this rate whatever the player chose, so that all its times compare.
const LEVEL_2_START: u64 = 20;
/// The rate rises by one in this many seconds...
const SECONDS_PER_RISE: u64 = 3;
/// ...and by the cube of the time over this many, which brings the end.
const SURGE_SECONDS: u64 = 25;

/// A tick's motion of the first enemy: 45 pixels a second.
const FIRST_PACE: i32 = PIXEL * 3 / 4;
/// Level 1 works up to this pace, and level 2 starts from it.
const LEVEL_2_PACE: i32 = PIXEL;
const PACE_PER_KILL: i32 = 6;
/// The pace of level 2 gains a pixel a tick by the square of the time over this many seconds.
const PACE_SECONDS: u64 = 150;
const MAX_PACE: i32 = 10 * PIXEL;

/// The next choice above `rate`, if there is one.
pub(super) fn above(rate: u16) -> Option<u16> {
    CHOICES.into_iter().find(|&choice| choice > rate)
}

/// The next choice below `rate`, if there is one.
pub(super) fn below(rate: u16) -> Option<u16> {
    CHOICES.into_iter().rfind(|&choice| choice < rate)
}

/// The rate after this many seconds of level 2.
pub(super) fn in_level_2(seconds: u32) -> u16 {
    let seconds = u64::from(seconds);
    let surge = seconds.saturating_pow(3) / SURGE_SECONDS.pow(3);
    (LEVEL_2_START + seconds / SECONDS_PER_RISE + surge).min(MAX.into()) as u16
}

/// The enemies' pace in level 1, after this many kills.
pub(super) fn pace_in_level_1(kills: u16) -> i32 {
    (FIRST_PACE + i32::from(kills) * PACE_PER_KILL).min(LEVEL_2_PACE)
}

/// The enemies' pace after this many seconds of level 2.
pub(super) fn pace_in_level_2(seconds: u32) -> i32 {
    let gain = u64::from(seconds).pow(2).saturating_mul(PIXEL as u64) / PACE_SECONDS.pow(2);
    (LEVEL_2_PACE as u64 + gain).min(MAX_PACE as u64) as i32
}
