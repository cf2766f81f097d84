//! How a game of Snake or NIGHTMARE has ended, as their states hold it.

use serde::{Deserialize, Serialize};

use crate::Placings;

/// The ending of a game for one or two seats. Snapshots show it, so its names never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// A seat beat the other, or a solo player beat the game.
    Won(Winner),
    /// A solo player lost.
    Lost,
    /// Neither seat won.
    Draw,
}

/// The seat that has won.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Winner {
    /// Player 1, or the only player.
    First,
    /// Player 2.
    Second,
}

impl Outcome {
    /// The places of a game with so many `seats`.
    pub(crate) fn placings(self, seats: usize) -> Placings {
        if seats == 1 {
            return Placings::solo(matches!(self, Self::Won(_)));
        }
        Placings::by_merit([Winner::First, Winner::Second].map(|it| self == Self::Won(it)))
    }
}
