//! Where a solo game comes from, and what it can count for.

use std::time::Duration;

use arcade_protocol::{Day, Timestamp, Token};

use crate::Owner;
use crate::context::Context;

/// A day's challenge, as a room must know it.
#[derive(Clone, Copy, Debug)]
pub struct DailyWindow {
    /// The day.
    pub day: Day,
    /// The time until it [closes](Day::closes).
    pub open_for: Duration,
}

impl DailyWindow {
    /// That of `day`, when the calendar reads `now`.
    pub fn at(day: Day, now: Timestamp) -> Self {
        Self { day, open_for: Duration::from_secs((day.closes().0 - now.0).max(0).unsigned_abs()) }
    }
}

/// Where a game's course comes from. A restart draws a new random one, and keeps any other.
#[derive(Clone, Copy, Debug)]
pub(crate) enum CourseSource {
    Random,
    /// From a replay that the player races against.
    Race,
    Daily {
        day: Day,
        closes: Duration,
    },
}

impl CourseSource {
    pub(crate) fn daily(window: DailyWindow, now: Duration) -> Self {
        Self::Daily { day: window.day, closes: now + window.open_for }
    }

    pub(super) fn day(self) -> Option<Day> {
        if let Self::Daily { day, .. } = self { Some(day) } else { None }
    }

    pub(super) fn has_closed(self, now: Duration) -> bool {
        matches!(self, Self::Daily { closes, .. } if closes <= now)
    }
}

/// How a solo game began, which decides what it counts for and what the store knows it by.
#[derive(Debug)]
pub(crate) struct GameOrigin {
    /// See [`Change`](crate::Change).
    pub(crate) token: Token,
    /// Whether it counts for no table: a race, or a save or a daily that has been played before.
    pub(crate) is_practice: bool,
    /// The owner of its cut-off copy, if the store holds one.
    pub(crate) stored_for: Option<Owner>,
    pub(crate) course: CourseSource,
}

impl GameOrigin {
    /// That of a game which starts here. It counts only on a course that its player cannot know.
    pub(crate) fn new(course: CourseSource, cx: &mut Context) -> Self {
        let is_practice = !matches!(course, CourseSource::Random);
        Self { token: cx.entropy.token(), is_practice, stored_for: None, course }
    }
}
