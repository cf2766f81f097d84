//! Leaderboards, and the ways to look at one.

use std::fmt;
use std::str::FromStr;

use arcade_games::{Board, Record};
use serde::{Deserialize, Serialize};

use crate::{BoardId, MatchId, PastPlayer, Timestamp, printable};

/// The number of a stored run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct RunId(pub i64);

/// A row's run as people name it: `12`, or `m12` for the match of a team. The two are counted apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScoreId {
    /// A solo run.
    Run(RunId),
    /// A team's run.
    Team(MatchId),
}

impl fmt::Display for ScoreId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Run(run) => run.0.fmt(f),
            Self::Team(played) => write!(f, "m{}", played.0),
        }
    }
}

impl FromStr for ScoreId {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let id = match text.strip_prefix(['m', 'M']) {
            Some(number) => number.parse().map(MatchId).map(Self::Team),
            None => text.parse().map(RunId).map(Self::Run),
        };
        id.or(Err("give an ID such as 12, or m12 for a team's score"))
    }
}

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
        let member = |it: &PastPlayer| serde_json::json!({ "nickname": it.name, "guest": !it.is_owned, "bot": it.bot });
        let row = |row: &Row| {
            let mut json = serde_json::json!({
                "rank": row.rank,
                "id": row.run.0,
                "nickname": row.nickname,
                "score": row.record.score,
                "time_ms": row.record.time_ms,
                "extras": row.record.extras,
                "date": row.finished.to_string(),
                "replay": row.replay_route().map(|route| format!("/api/v1/{route}")),
            });
            if !row.members.is_empty() {
                json["members"] = row.members.iter().map(member).collect();
            }
            json
        };
        serde_json::json!({
            "board": self.board,
            "title": BoardId::find(&self.board).map_or(self.board.clone(), BoardId::title),
            "period": self.period,
            "rows": self.rows.iter().map(row).collect::<Vec<_>>(),
            "more": self.more,
        })
    }

    /// Whether its rows are teams.
    pub fn is_for_teams(&self) -> bool {
        self.layout().is_some_and(Board::is_for_teams)
    }

    /// The list of all boards, with `json` of each table. Those of teams stand apart, since their
    /// rows' ids are not those of runs.
    pub fn list_to_json(
        tables: &[Self],
        json: impl Fn(&Self) -> serde_json::Value,
    ) -> serde_json::Value {
        let [solo, teams] = [false, true].map(|of_teams| {
            tables.iter().filter(|it| it.is_for_teams() == of_teams).map(&json).collect::<Vec<_>>()
        });
        serde_json::json!({ "boards": solo, "team_boards": teams })
    }
}

/// The best run of one nickname, or of one team.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Row {
    /// Its place, from 1.
    pub rank: u32,
    /// The run. A team's has the number of its match: see [`Self::match_id`].
    pub run: RunId,
    /// The nickname, or the names of the team with commas between.
    pub nickname: String,
    /// What it achieved.
    pub record: Record,
    /// When it ended.
    pub finished: Timestamp,
    /// Whether its replay is kept.
    pub has_replay: bool,
    /// Whether the asking player owns the nickname, or is in the team.
    pub is_own: bool,
    /// The team, by seat. A solo run has none.
    #[serde(skip)]
    pub members: Vec<PastPlayer>,
}

impl Row {
    /// The match, if it is a team's row.
    pub fn match_id(&self) -> Option<MatchId> {
        (!self.members.is_empty()).then_some(MatchId(self.run.0))
    }

    /// What the operator removes it by.
    pub fn score_id(&self) -> ScoreId {
        self.match_id().map_or(ScoreId::Run(self.run), ScoreId::Team)
    }

    /// Where its replay is under `/api/v1/`, if that is kept.
    pub fn replay_route(&self) -> Option<String> {
        self.has_replay.then(|| match self.score_id() {
            ScoreId::Run(run) => format!("replays/{}", run.0),
            ScoreId::Team(played) => format!("matches/{}/replay", played.0),
        })
    }

    /// Its nickname, or those of its team.
    pub fn names(&self) -> impl Iterator<Item = &String> {
        let own = self.members.is_empty().then_some(&self.nickname);
        self.members.iter().flat_map(|member| &member.name).chain(own)
    }
}

/// Where a named run stands.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RunRank {
    /// The nickname as the table spells it, or the names of the team.
    pub nickname: String,
    /// The place that this run would take among the other nicknames' bests.
    pub rank: u32,
    /// Whether it is the nickname's best, and so its row.
    pub is_best: bool,
}
