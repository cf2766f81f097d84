//! A day's challenge: one course of each game, and one attempt that counts.

use arcade_games::Record;
use serde::{Deserialize, Serialize};

use crate::{Day, Row};

/// A day's challenge, as one player sees it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Daily {
    /// The day in UTC.
    pub day: Day,
    /// Until the day ends. It is 0 for a past day.
    pub seconds_left: u32,
    /// The days in a row on which the player has made an attempt, up to today or yesterday.
    pub streak: u32,
    /// One for each game that has a daily.
    pub courses: Vec<DailyCourse>,
}

/// One game's part of a [`Daily`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DailyCourse {
    /// The id of the day's table.
    pub board: String,
    /// How many rows that table has.
    pub players: u32,
    /// The table's first row.
    pub leader: Option<Row>,
    /// The asking player's attempt.
    pub own: DailyAttempt,
}

impl Daily {
    /// The time until the day ends, in words.
    pub fn time_left(&self, seconds_since: u32) -> String {
        let minutes = self.seconds_left.saturating_sub(seconds_since).div_ceil(60);
        format!("{} h {} min", minutes / 60, minutes % 60)
    }
}

/// What has come of a player's one attempt.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DailyAttempt {
    /// It has not been made.
    Open,
    /// It has begun, and has left no run.
    Spent,
    /// It has a rank once it has a nickname.
    Finished {
        /// What the run achieved.
        record: Record,
        /// Its place in the day's table, from 1.
        rank: Option<u32>,
    },
}
