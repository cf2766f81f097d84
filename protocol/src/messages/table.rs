//! Leaderboards, and the ways to look at one.

use std::str::FromStr;

use arcade_games::{Board, Record};
use serde::{Deserialize, Serialize};

use crate::{BoardId, Timestamp, printable};

/// The number of a stored run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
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
    /// The name in commands and routes.
    pub const fn name(self) -> &'static str {
        match self {
            Self::All => "all",
            Self::Week => "week",
            Self::Day => "day",
        }
    }

    /// The name for people.
    pub const fn title(self) -> &'static str {
        match self {
            Self::All => "All time",
            Self::Week => "This week",
            Self::Day => "Today",
        }
    }

    /// Every period, longest first.
    pub const ALL: [Self; 3] = [Self::All, Self::Week, Self::Day];
}

impl FromStr for Period {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let found = Self::ALL.into_iter().find(|period| period.name().eq_ignore_ascii_case(text));
        found.ok_or_else(|| format!("\"{}\" is no period: use all, week or day", printable(text)))
    }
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

impl Table {
    /// The board's title and columns, if this build knows its game.
    pub fn layout(&self) -> Option<&'static Board> {
        BoardId::find(&self.board).map(|id| id.layout)
    }

    /// The table as the HTTP API and `arcade scores --json` give it.
    pub fn to_json(&self) -> serde_json::Value {
        let row = |row: &Row| {
            serde_json::json!({
                "rank": row.rank,
                "id": row.run.0,
                "nickname": row.nickname,
                "score": row.record.score,
                "time_ms": row.record.time_ms,
                "extras": row.record.extras,
                "date": row.finished.to_string(),
                "replay": row.has_replay.then(|| format!("/api/v1/replays/{}", row.run.0)),
            })
        };
        serde_json::json!({
            "board": self.board,
            "title": BoardId::find(&self.board).map_or(self.board.clone(), BoardId::title),
            "period": self.period,
            "rows": self.rows.iter().map(row).collect::<Vec<_>>(),
            "more": self.more,
        })
    }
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

/// Where a named run stands.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RunRank {
    /// The nickname as the table spells it.
    pub nickname: String,
    /// The place that this run would take among the other nicknames' bests.
    pub rank: u32,
    /// Whether it is the nickname's best, and so its row.
    pub is_best: bool,
}
