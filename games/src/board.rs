//! Leaderboards as a game describes them, and the record that a run leaves on one.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// One leaderboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Board {
    /// The name in commands, routes and the database. It never changes.
    pub id: &'static str,
    /// The name for people.
    pub title: &'static str,
    /// How many rows make its top table.
    pub top: u8,
    /// What a row shows after the rank and the nickname.
    pub columns: &'static [Column],
}

impl Board {
    /// Whether its rows are teams, and not nicknames.
    pub fn is_for_teams(&self) -> bool {
        crate::team::team_boards().any(|board| board.id == self.id)
    }

    /// A run's figures, as in "score 12 · time 1:05.0".
    pub fn describe(&self, record: &Record) -> String {
        let figures = self.columns.iter().map(|it| format!("{} {}", it.heading(), it.cell(record)));
        figures.collect::<Vec<_>>().join(" · ")
    }
}

/// A figure of a [`Record`] that a table shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Column {
    /// [`Record::score`].
    Score,
    /// [`Record::time_ms`].
    Time,
    /// The entry of [`Record::extras`] with this name.
    Extra(&'static str),
}

impl Column {
    /// The column's name, in lower case.
    pub const fn heading(self) -> &'static str {
        match self {
            Self::Score => "score",
            Self::Time => "time",
            Self::Extra(name) => name,
        }
    }

    /// This column of `record`, as every table prints it.
    pub fn cell(self, record: &Record) -> String {
        match self {
            Self::Score => record.score.to_string(),
            Self::Time => {
                let tenths = record.time_ms / 100;
                format!("{}:{:02}.{}", tenths / 600, tenths / 10 % 60, tenths % 10)
            }
            Self::Extra(name) => record.extras.get(name).map_or("-".into(), i32::to_string),
        }
    }
}

/// What a run achieved.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    /// The run's place in its table's order: higher is better. It is for sorting, not for showing.
    pub merit: i64,
    /// The points.
    pub score: i32,
    /// The time played, counted in ticks, so that a pause adds none.
    pub time_ms: u32,
    /// The game's own further figures, by name.
    pub extras: BTreeMap<String, i32>,
}

pub(crate) fn ticks_to_ms(ticks: u32, ticks_per_second: u16) -> u32 {
    (u64::from(ticks) * 1000 / u64::from(ticks_per_second)).try_into().unwrap_or(u32::MAX)
}

impl Record {
    /// That of a run which is ranked by its score.
    pub(crate) fn scored(score: u32, ticks: u32, rate: u16, extras: &[(&str, u16)]) -> Self {
        Self {
            merit: score.into(),
            score: score.try_into().unwrap_or(i32::MAX),
            time_ms: ticks_to_ms(ticks, rate),
            extras: extras.iter().map(|&(name, count)| (name.into(), count.into())).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_shows_minutes_seconds_and_tenths() {
        let cell = |time_ms| Column::Time.cell(&Record { time_ms, ..Record::default() });
        assert_eq!([cell(0), cell(59_999), cell(3_725_100)], ["0:00.0", "0:59.9", "62:05.1"]);
    }
}
