//! What a server remembers of matches, and of a nickname.

use arcade_games::team::TeamBoards;
use arcade_games::{Record, SeatId};
use serde::{Deserialize, Serialize};

use crate::{Cause, Player, RunId, Standing, TeamResult, Timestamp};

/// The number of a stored duel or party.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct MatchId(pub i64);

/// A page of a list.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Page<T> {
    /// Those on this page.
    pub items: Vec<T>,
    /// Whether more follow.
    pub more: bool,
}

impl<T> Page<T> {
    /// The first `limit` of `items`.
    pub fn of(mut items: Vec<T>, limit: u32) -> Self {
        let more = items.len() > limit as usize;
        items.truncate(limit as usize);
        Self { items, more }
    }
}

/// Which stored matches to list, newest first.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct HistoryQuery {
    /// Whose matches.
    pub of: HistoryScope,
    /// The last match of the page before.
    pub before: Option<MatchId>,
    /// The most matches to give.
    pub limit: u32,
}

/// Whose matches a history lists.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum HistoryScope {
    /// Every public match.
    Everybody,
    /// A nickname's public matches.
    Nickname(String),
    /// All that the asking key played in, under any name.
    Own,
}

/// A finished online duel, party or co-op game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PastMatch {
    /// What its replay is asked for by.
    pub id: MatchId,
    /// The name of its rules.
    pub game: String,
    /// When it ended.
    pub finished: Timestamp,
    /// How long it was played, without pauses.
    pub time_ms: u32,
    /// What ended it.
    pub cause: Cause,
    /// Whether everybody's history lists it.
    pub is_public: bool,
    /// Whether its replay is kept.
    pub has_replay: bool,
    /// The best first.
    pub players: Vec<PastPlayer>,
    /// What they achieved together, in a co-op game.
    #[serde(skip)]
    pub team: Option<TeamResult>,
}

/// One seat of a [`PastMatch`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PastPlayer {
    /// Their seat in the replay.
    pub seat: SeatId,
    /// From 1. Players who tie share one.
    pub place: u8,
    /// `None` if they had none, or it is banned.
    pub name: Option<String>,
    /// Whether the name belongs to a key, and so has a page.
    pub is_owned: bool,
    /// Whether a program pressed the keys.
    pub bot: bool,
    /// In a rated match: the points after it, and their change.
    pub rating: Option<(i16, i16)>,
}

impl PastMatch {
    /// Whether it moved its players' ratings.
    pub fn is_rated(&self) -> bool {
        self.players.iter().any(|player| player.rating.is_some())
    }

    /// What stands between the first player's name and those of the others.
    pub fn verb(&self) -> &'static str {
        match &self.players[..] {
            [first, second, ..] if first.place == second.place => "tied with",
            _ => "beat",
        }
    }

    /// Who won, or who was in the team, in a line.
    pub fn headline(&self) -> String {
        match &self.players[..] {
            [first, others @ ..] if self.team.is_none() => {
                format!("{} {} {}", first.label(), self.verb(), PastPlayer::labels(others))
            }
            team => PastPlayer::labels(team),
        }
    }

    /// Its kind, anything unusual about it, and a team's figures.
    pub fn kind(&self) -> String {
        let listing = match (self.is_public, self.is_rated()) {
            (false, _) => "unlisted ",
            (true, true) => "rated ",
            _ if self.team.as_ref().is_some_and(|team| team.board.is_none()) => "unranked ",
            (true, false) => "",
        };
        let cause = match self.cause {
            Cause::Rules => "",
            Cause::TimeUp => ", time up",
            Cause::Forfeit => ", forfeit",
        };
        match (&self.team, TeamBoards::of(&self.game)) {
            (Some(team), Some(TeamBoards { rules, boards: [board, ..], .. })) => {
                format!("{listing}{rules}{cause} · {}", board.describe(&team.record))
            }
            (Some(team), None) => format!("{listing}team{cause} · score {}", team.record.score),
            _ => format!("{listing}{}{cause}", if self.game == "party" { "party" } else { "duel" }),
        }
    }
}

impl PastPlayer {
    /// The name to show.
    pub fn label(&self) -> String {
        Player { name: self.name.clone(), bot: self.bot, ..Player::default() }.label()
    }

    /// The names of `players`, with commas between.
    pub fn labels(players: &[Self]) -> String {
        players.iter().map(Self::label).collect::<Vec<_>>().join(", ")
    }
}

/// A player's page. Only the nickname's owner finds unlisted matches in it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Career {
    /// Whose page it is.
    pub nickname: String,
    /// Whether the asking player owns it.
    pub is_own: bool,
    /// Among people, or else among bots.
    pub standing: Option<Standing>,
    /// The points after each of its latest rated matches, oldest first.
    pub graph: Vec<(Timestamp, i16)>,
    /// Its public matches.
    pub matches: u32,
    /// Its latest matches, newest first.
    pub recent: Vec<PastMatch>,
    /// Those whom it has duelled most.
    pub rivals: Vec<Rivalry>,
    /// Its best run on each table that it is in.
    pub bests: Vec<Best>,
    /// The days in a row on which its key has attempted a daily.
    pub streak: u32,
    /// The ids of the achievements that its key has earned.
    pub achievements: Vec<String>,
}

impl Career {
    /// The graph as points in a box whose origin is its top left, and the points that its bottom
    /// and its top stand for.
    pub fn plot(&self, (width, height): (i32, i32)) -> (Vec<(i32, i32)>, [i32; 2]) {
        let points = self.graph.iter().map(|&(_, points)| i32::from(points));
        let [least, most] =
            [points.clone().min(), points.clone().max()].map(Option::unwrap_or_default);
        let (low, high) = ((least - 1).div_euclid(50) * 50, most.div_euclid(50) * 50 + 50);
        let steps = (self.graph.len() as i64 - 1).max(1);
        let place = |(index, points)| {
            ((i64::from(width) * index / steps) as i32, height * (high - points) / (high - low))
        };
        ((0..).zip(points).map(place).collect(), [low, high])
    }
}

/// One nickname's duels against another.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rivalry {
    /// The opponent's.
    pub nickname: String,
    /// Duels won against them.
    pub wins: u32,
    /// Duels lost against them.
    pub losses: u32,
    /// Duels that neither won.
    pub draws: u32,
}

/// A nickname's row of an all-time table.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Best {
    /// The table's id.
    pub board: String,
    /// What the run's replay is asked for by.
    pub run: RunId,
    /// What the run achieved.
    pub record: Record,
    /// Whether its replay is kept.
    pub has_replay: bool,
}

/// A run that anybody may see.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct NamedRun {
    /// What its replay is asked for by.
    pub id: RunId,
    /// The id of its table.
    pub board: String,
    /// The name that it was entered under.
    pub nickname: String,
    /// What it achieved.
    pub record: Record,
    /// When it ended.
    pub finished: Timestamp,
    /// Whether its replay is kept.
    pub has_replay: bool,
}
