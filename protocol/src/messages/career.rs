//! What a server remembers of matches, and of a nickname.

use arcade_games::{Record, SeatId};
use serde::{Deserialize, Serialize};

use crate::{Cause, Player, RunId, Standing, Timestamp};

/// The number of a stored duel or party.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MatchId(pub i64);

/// A page of a list.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Page<T> {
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
    pub of: HistoryScope,
    pub before: Option<MatchId>,
    pub limit: u32,
}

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

/// A finished online duel or party.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PastMatch {
    pub id: MatchId,
    /// The name of its rules.
    pub game: String,
    pub finished: Timestamp,
    pub time_ms: u32,
    pub cause: Cause,
    pub is_public: bool,
    pub has_replay: bool,
    /// The best first.
    pub players: Vec<PastPlayer>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PastPlayer {
    pub seat: SeatId,
    pub place: u8,
    /// `None` if they had none, or it is banned.
    pub name: Option<String>,
    /// Whether the name belongs to a key, and so has a page.
    pub is_owned: bool,
    pub bot: bool,
    /// In a rated match: the points after it, and their change.
    pub rating: Option<(i16, i16)>,
}

impl PastMatch {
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

    /// Who won, in a line.
    pub fn headline(&self) -> String {
        let labels: Vec<String> = self.players.iter().map(PastPlayer::label).collect();
        let Some((first, others)) = labels.split_first() else { return String::new() };
        format!("{first} {} {}", self.verb(), others.join(", "))
    }

    /// Its kind, and anything unusual about it.
    pub fn kind(&self) -> String {
        let listing = match (self.is_public, self.is_rated()) {
            (false, _) => "unlisted ",
            (true, true) => "rated ",
            (true, false) => "",
        };
        let cause = match self.cause {
            Cause::Rules => "",
            Cause::TimeUp => ", time up",
            Cause::Forfeit => ", forfeit",
        };
        format!("{listing}{}{cause}", if self.game == "party" { "party" } else { "duel" })
    }
}

impl PastPlayer {
    pub fn label(&self) -> String {
        Player { name: self.name.clone(), bot: self.bot, ..Player::default() }.label()
    }
}

/// A player's page. Only the nickname's owner finds unlisted matches in it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Career {
    pub nickname: String,
    /// Whether the asking player owns it.
    pub is_own: bool,
    /// Among people, or else among bots.
    pub standing: Option<Standing>,
    /// The points after each of its latest rated matches, oldest first.
    pub graph: Vec<(Timestamp, i16)>,
    /// Its public matches.
    pub matches: u32,
    pub recent: Vec<PastMatch>,
    /// Those whom it has duelled most.
    pub rivals: Vec<Rivalry>,
    pub bests: Vec<Best>,
    /// These two are its key's.
    pub streak: u32,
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
    pub nickname: String,
    pub wins: u32,
    pub losses: u32,
    pub draws: u32,
}

/// A nickname's row of an all-time table.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Best {
    pub board: String,
    pub run: RunId,
    pub record: Record,
    pub has_replay: bool,
}

/// A run that anybody may see.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct NamedRun {
    pub id: RunId,
    pub board: String,
    pub nickname: String,
    pub record: Record,
    pub finished: Timestamp,
    pub has_replay: bool,
}
