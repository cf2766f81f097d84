//! The choices made before a party.

use serde::{Deserialize, Serialize};

use super::Arena;
use crate::SeatId;
use crate::snake::Speed;

/// The highest target that a host can name.
pub const MAX_POINTS: u8 = 99;

/// The set-up of a party. Who plays is no part of it, since people come and go.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Setup {
    /// `None` tours them all, one a round.
    pub arena: Option<Arena>,
    /// How fast the snakes move.
    pub speed: Speed,
    /// When the match ends.
    pub length: Length,
}

/// How many points win the match.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Length {
    /// Half of the normal points.
    Short,
    /// About five minutes' worth.
    #[default]
    Normal,
    /// Twice the normal points.
    Long,
    /// This many, however many play.
    Points(u8),
}

impl Length {
    /// The points that win among so many `players`.
    pub fn target(self, players: usize) -> u16 {
        // Tuned so that a normal match takes about five minutes, however many play.
        let normal = 7 * players.clamp(2, SeatId::MAX) as u16 - 3;
        match self {
            Self::Short => normal / 2,
            Self::Normal => normal,
            Self::Long => normal * 2,
            Self::Points(points) => points.into(),
        }
    }
}
