//! Leaderboards, and the ways to look at one.

use arcade_games::Record;
use serde::{Deserialize, Serialize};

use crate::Timestamp;

/// The number of a stored run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RunId(pub i64);

/// The runs that a table considers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Period {
    /// All of them.
    #[default]
    All,
    /// Those since Monday 00:00 UTC.
    Week,
    /// Those since 00:00 UTC.
    Day,
}

impl Period {
    /// Every period, longest first.
    pub const ALL: [Self; 3] = [Self::All, Self::Week, Self::Day];
}

/// Which rows of which table.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct TableQuery {
    /// The board's id.
    pub board: String,
    /// The period.
    pub period: Period,
    /// Rows to skip.
    pub offset: u32,
    /// The most rows to give. With none, as many as make the board's top table.
    pub limit: Option<u32>,
    /// A nickname to centre the rows on, in place of `offset`.
    pub around: Option<String>,
}

impl TableQuery {
    /// The all-time top table of `board`.
    pub fn top(board: &str) -> Self {
        Self { board: board.to_owned(), ..Self::default() }
    }
}

/// A page of a leaderboard.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Table {
    /// The board's id.
    pub board: String,
    /// The period.
    pub period: Period,
    /// The rows, best first.
    pub rows: Vec<Row>,
    /// Whether more rows follow.
    pub more: bool,
}

/// One nickname's best run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Row {
    /// Its place, from 1.
    pub rank: u32,
    /// The run.
    pub run: RunId,
    /// The nickname.
    pub nickname: String,
    /// What it achieved.
    pub record: Record,
    /// When it ended.
    pub finished: Timestamp,
    /// Whether its replay is kept.
    pub has_replay: bool,
    /// Whether the asking player owns the nickname.
    pub is_own: bool,
}
