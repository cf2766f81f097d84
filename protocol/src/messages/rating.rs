//! Ratings at the snake duel, and the ladders that list them.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A Glicko-2 rating, rounded. It displays with a `?` while it is provisional.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rating {
    /// The estimate of the player's strength.
    pub points: i16,
    /// How uncertain that is, in points.
    pub deviation: u16,
}

impl Rating {
    /// That of a nickname with no rated match.
    pub const START: Self = Self { points: 1500, deviation: 350 };
    /// The greatest deviation of a rating that is established.
    const ESTABLISHED: u16 = 110;

    /// Whether it is still too uncertain to count as established.
    pub fn is_provisional(self) -> bool {
        self.deviation > Self::ESTABLISHED
    }
}

impl fmt::Display for Rating {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.points, if self.is_provisional() { "?" } else { "" })
    }
}

/// People are rated against people, and bots against bots.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ladder {
    /// The ladder of those who press their own keys.
    #[default]
    People,
    /// The ladder of programs.
    Bots,
}

impl Ladder {
    /// How many other established players an established one must have met, to be listed.
    pub const OPPONENTS: u32 = 3;
    /// For how many days after their last rated match a player is listed.
    pub const ACTIVE_DAYS: i64 = 30;

    /// The ladder that a player belongs on.
    pub fn of(is_bot: bool) -> Self {
        if is_bot { Self::Bots } else { Self::People }
    }

    /// What it takes to be listed, in words for a player.
    pub fn terms() -> String {
        format!(
            "The duel ranking lists those with about a dozen rated duels who have met {} such players, \
             and have played in the last {} days.",
            Self::OPPONENTS,
            Self::ACTIVE_DAYS
        )
    }
}

/// A nickname's rating on one ladder.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Standing {
    /// As its owner spells it.
    pub nickname: String,
    /// Among whom it is rated.
    pub ladder: Ladder,
    /// Its rating now.
    pub rating: Rating,
    /// Its rated matches.
    pub games: u32,
    /// `None` unless the ladder lists it.
    pub rank: Option<u32>,
}

/// Whether a duel is rated, and the ratings of its seats.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RatingAgreement {
    /// Whether this match is rated.
    pub is_rated: bool,
    /// Whether the two could be rated against each other.
    pub is_possible: bool,
    /// Whether the start waits for the guest to accept or decline a rated duel.
    pub is_asking: bool,
    /// Who wants the next match rated. In a quick match both do.
    pub agrees: [bool; 2],
    /// A player needs a key and a nickname to have one.
    pub ratings: [Option<Rating>; 2],
    /// What this match did to them, once it is stored.
    pub changes: Option<[i16; 2]>,
}
