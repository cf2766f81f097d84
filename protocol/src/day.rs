//! Days in UTC, and the tables that each one makes.

use std::fmt;
use std::str::FromStr;

use arcade_games::team::team_boards;
use arcade_games::{Board, Setup};
use serde::{Deserialize, Serialize};

use crate::{Timestamp, printable};

/// Days since 1970 in UTC. It reads and displays as `2026-12-25`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Day(pub i32);

impl Day {
    /// The length of every day, since timestamps have no leap seconds.
    pub const SECONDS: i64 = 24 * 60 * 60;
    /// How long after midnight an attempt at the day's challenge may still end.
    pub const GRACE_MINUTES: i64 = 20;

    /// The day that holds `time`.
    pub fn of(time: Timestamp) -> Self {
        Self(time.0.div_euclid(Self::SECONDS) as i32)
    }

    /// The day so many `days` later, or earlier if they are negative.
    pub fn plus(self, days: i32) -> Self {
        Self(self.0.saturating_add(days))
    }

    /// Its first second.
    pub fn start(self) -> Timestamp {
        Timestamp(i64::from(self.0) * Self::SECONDS)
    }

    /// The day that starts its week. 1970 began on a Thursday.
    pub fn monday(self) -> Self {
        self.plus(-self.plus(3).0.rem_euclid(7))
    }

    /// When its challenge takes no more runs, and its replays are no longer secret.
    pub fn closes(self) -> Timestamp {
        Timestamp(self.plus(1).start().0 + 60 * Self::GRACE_MINUTES)
    }
}

impl fmt::Display for Day {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.start().date().fmt(f)
    }
}

impl FromStr for Day {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let read = || {
            let (year, rest) = text.split_once('-')?;
            let (month, day) = rest.split_once('-')?;
            let date =
                jiff::civil::Date::new(year.parse().ok()?, month.parse().ok()?, day.parse().ok()?);
            let since = date.ok()?.duration_since(jiff::civil::date(1970, 1, 1));
            Some(Self::of(Timestamp(since.as_secs())))
        };
        // Only one spelling is read, so that 12-11-10 is never taken for the year 12.
        (read().filter(|day| day.to_string() == text))
            .ok_or_else(|| format!("\"{}\" is no date such as 2026-12-25", printable(text)))
    }
}

/// A table by name: a game's own, or that of one day's challenge, such as `snake-term-2026-12-25`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BoardId {
    /// The title and columns, which a daily shares with its game's own table.
    pub layout: &'static Board,
    /// The day, if it is a daily's table.
    pub daily: Option<Day>,
}

impl BoardId {
    /// Reads an id. `None` if this build has no such table.
    pub fn find(id: &str) -> Option<Self> {
        let own = arcade_games::boards().chain(team_boards()).find(|board| board.id == id);
        own.map(|layout| Self { layout, daily: None }).or_else(|| {
            arcade_games::courses().find_map(|(_, layout)| {
                let day = id.strip_prefix(layout.id)?.strip_prefix('-')?.parse().ok()?;
                Some(Self { layout, daily: Some(day) })
            })
        })
    }

    /// The set-up of its runs, if they have a course that can be played again.
    pub fn course(self) -> Option<Setup> {
        arcade_games::courses()
            .find(|(_, board)| board.id == self.layout.id)
            .map(|(setup, _)| setup)
    }

    /// The name for people, with a daily's date.
    pub fn title(self) -> String {
        let title = self.layout.title;
        self.daily.map_or(title.into(), |day| format!("{title}, daily of {day}"))
    }

    /// Whether its replays would give away a course that is still being played for.
    pub fn is_secret(self, now: Timestamp) -> bool {
        self.daily.is_some_and(|day| now < day.closes())
    }
}

impl fmt::Display for BoardId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.layout.id)?;
        self.daily.map_or(Ok(()), |day| write!(f, "-{day}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_date_has_one_spelling() {
        assert_eq!("1970-01-02".parse(), Ok(Day(1)));
        assert_eq!("2026-12-27".parse::<Day>().unwrap().monday().to_string(), "2026-12-21");
        for text in ["2026-02-30", "26-12-25", "25-12-2026", "2026-1-2", "2026-12-25T00", ""] {
            assert!(text.parse::<Day>().is_err(), "{text}");
        }
    }

    #[test]
    fn only_a_course_has_a_table_for_each_day() {
        let id = BoardId::find("trek-rescue-2026-12-25").unwrap();
        assert_eq!(
            (id.layout.id, id.to_string()),
            ("trek-rescue", "trek-rescue-2026-12-25".into())
        );
        assert_eq!(BoardId::find("trek-2026-12-25"), None);
        let midnight = id.daily.unwrap().plus(1).start();
        assert!(id.is_secret(midnight) && !id.is_secret(Timestamp(midnight.0 + 20 * 60)));
    }
}
