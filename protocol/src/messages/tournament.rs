//! A knockout tournament, as its players, its spectators and its organisers see it.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::{RoomCode, Timestamp, printable};

/// The number of a stored tournament.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TournamentId(pub i64);

/// What an organiser chooses for a tournament.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TournamentPlan {
    /// The name for people.
    pub title: String,
    /// The most duels of a match, draws aside. It is odd.
    pub best_of: u8,
    /// How long a match waits for a player, who then forfeits it.
    pub wait_seconds: u16,
}

impl TournamentPlan {
    /// The longest title.
    pub const TITLE_CHARACTERS: usize = 40;
    /// The values that `best_of` may have.
    pub const BEST_OF: [u8; 5] = [1, 3, 5, 7, 9];
    /// The values that `wait_seconds` may have.
    pub const WAIT_SECONDS: RangeInclusive<u16> = 10..=3600;
}

impl Default for TournamentPlan {
    fn default() -> Self {
        Self { title: "Snake cup".into(), best_of: 3, wait_seconds: 120 }
    }
}

/// How far a tournament has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TournamentStage {
    /// Players may enter and withdraw.
    CheckIn,
    /// The bracket is drawn, and is being played.
    Running,
    /// The final is decided.
    Finished,
    /// An organiser has called it off.
    Cancelled,
}

impl TournamentStage {
    /// Whether it has yet to end.
    pub fn is_open(self) -> bool {
        matches!(self, Self::CheckIn | Self::Running)
    }
}

/// A tournament in a list.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tournament {
    /// What its bracket is asked for by.
    pub id: TournamentId,
    /// What its organiser chose.
    pub plan: TournamentPlan,
    /// When its check-in began.
    pub opened: Timestamp,
    /// How far it has come.
    pub progress: TournamentStage,
    /// How many have checked in.
    pub players: u8,
    /// The winner's nickname, once it is finished.
    pub champion: Option<String>,
    /// The asker's index among the [`Bracket::entrants`].
    pub own: Option<u8>,
}

impl Tournament {
    /// The most who can check in.
    pub const MAX_PLAYERS: u8 = 64;

    /// How far it has come, in a few words.
    pub fn status(&self) -> String {
        match (self.progress, &self.champion) {
            (TournamentStage::CheckIn, _) => format!("check-in is open, {} in", self.players),
            (TournamentStage::Running, _) => format!("under way, {} players", self.players),
            (TournamentStage::Finished, Some(name)) => format!("won by {}", printable(name)),
            (TournamentStage::Finished, None) => "finished".into(),
            (TournamentStage::Cancelled, _) => "cancelled".into(),
        }
    }
}

/// All of a tournament.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bracket {
    /// The summary that a list shows.
    pub tournament: Tournament,
    /// In the order of their check-in, and from the start on in that of their seeds.
    pub entrants: Vec<Competitor>,
    /// Round by round, and from the top of each. There are none before the start.
    pub fixtures: Vec<BracketMatch>,
    /// Whether the asker may run it.
    pub may_organise: bool,
}

/// A player who has checked in.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Competitor {
    /// `None` if it is banned or erased.
    pub nickname: Option<String>,
    /// Whether a program presses the keys.
    pub bot: bool,
    /// Their rating points. From the start on, those by which they were seeded.
    pub rating: i16,
}

/// One match of a bracket: two entrants, and the duels between them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct BracketMatch {
    /// From 1.
    pub number: u8,
    /// From 1.
    pub round: u8,
    /// Indexes into the entrants. `None` is a bye, or the winner of a match that is undecided.
    pub sides: [Option<u8>; 2],
    /// How it stands.
    pub score: MatchScore,
    /// Where to watch it, and where its two players join.
    pub room: Option<RoomCode>,
}

/// How a match of a bracket stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct MatchScore {
    /// The duels that each side has won.
    pub wins: [u8; 2],
    /// The duels that were drawn.
    pub draws: u8,
    /// The side that goes on, and why.
    pub winner: Option<(u8, Decision)>,
}

/// Why a side goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Decision {
    /// It won the duels.
    Played,
    /// It had no opponent.
    Bye,
    /// Its opponent did not come in time.
    NoShow,
    /// An organiser awarded it the match.
    Organiser,
}

/// Something that is done to a tournament. All but the first two are for organisers.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TournamentAction {
    /// Enters the asker, under their nickname.
    CheckIn,
    /// Undoes the check-in.
    Withdraw,
    /// Undoes that of this nickname.
    Remove(String),
    /// Ends the check-in, and draws the bracket.
    Start,
    /// Has the match with this number played again, and those that followed from it.
    Replay(u8),
    /// Sets the result of a match.
    Award {
        /// The match's.
        number: u8,
        /// The nickname that goes on.
        winner: String,
    },
    /// Ends it with no champion.
    Cancel,
}

/// What a tournament's room is played for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TournamentMatchInfo {
    /// The one that the match belongs to.
    pub tournament: TournamentId,
    /// Such as "Semi-final".
    pub round: String,
    /// See [`TournamentPlan::best_of`].
    pub best_of: u8,
    /// Whether the last duel has been played.
    pub is_decided: bool,
}

impl BracketMatch {
    /// The entrant who goes on.
    pub fn winner(&self) -> Option<u8> {
        *self.sides.get(usize::from(self.score.winner?.0))?
    }

    /// Whether both of its players are known.
    pub fn has_both(&self) -> bool {
        !self.sides.contains(&None)
    }

    /// Its two entrants, while it waits to be decided between them.
    pub fn due(&self) -> Option<[u8; 2]> {
        self.score.winner.is_none().then_some([self.sides[0]?, self.sides[1]?])
    }

    /// A word to show beside its score, if it is live or was not decided by play.
    pub fn remark(&self) -> Option<&'static str> {
        match self.score.winner {
            Some((_, Decision::Bye)) => Some("bye"),
            Some((_, Decision::NoShow)) => Some("no-show"),
            Some((_, Decision::Organiser)) => Some("ruling"),
            Some((_, Decision::Played)) => None,
            None => self.room.map(|_| "live"),
        }
    }
}

impl Competitor {
    /// The name to show.
    pub fn label(&self) -> String {
        let name = self.nickname.as_deref().map_or("(removed)".into(), printable);
        if self.bot { name + " (bot)" } else { name }
    }
}

impl Bracket {
    /// The matches of each round, the first round first.
    pub fn rounds(&self) -> impl Iterator<Item = &[BracketMatch]> {
        self.fixtures.chunk_by(|a, b| a.round == b.round)
    }

    /// A round's name for people, such as "Semi-final".
    pub fn round_name(&self, round: u8) -> String {
        match self.fixtures.last().map(|last| last.round.saturating_sub(round)) {
            Some(0) => "Final".into(),
            Some(1) => "Semi-final".into(),
            Some(2) => "Quarter-final".into(),
            _ => format!("Round {round}"),
        }
    }

    /// The competitor on a [side](BracketMatch::sides) of a match.
    pub fn entrant(&self, index: Option<u8>) -> Option<&Competitor> {
        self.entrants.get(usize::from(index?))
    }

    /// A match in words, as in "Match 3: Ann 2 - 1 Bo".
    pub fn describe(&self, fixture: &BracketMatch) -> String {
        let name = |place: Option<u8>| self.entrant(place).map_or("…".into(), Competitor::label);
        let ([a, b], number) = (fixture.sides.map(name), fixture.number);
        let [a_wins, b_wins] = fixture.score.wins;
        let remark = match (fixture.remark(), fixture.winner()) {
            (Some(remark), None) => format!(" ({remark})"),
            (Some(remark), winner) => format!(" ({remark}: {} goes on)", name(winner)),
            (None, _) => String::new(),
        };
        match (fixture.has_both(), fixture.score.winner) {
            (true, _) => format!("Match {number}: {a} {a_wins} - {b_wins} {b}{remark}"),
            (false, Some(_)) => format!("Match {number}: {a} has a bye"),
            (false, None) => format!("Match {number}: {a} v {b}"),
        }
    }

    /// The furthest match that the asker has reached.
    pub fn own_fixture(&self) -> Option<&BracketMatch> {
        let own = Some(self.tournament.own?);
        self.fixtures.iter().rfind(|fixture| fixture.sides.contains(&own))
    }

    /// The room that waits for the asker.
    pub fn own_room(&self) -> Option<RoomCode> {
        self.own_fixture().filter(|fixture| fixture.due().is_some())?.room
    }
}
