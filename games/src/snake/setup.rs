//! The choices made before a game of Snake.

use serde::{Deserialize, Serialize};

const STANDARD_WIDTH: u8 = 40;
const STANDARD_HEIGHT: u8 = 20;

/// Who plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    /// One player, for the table.
    Single,
    /// Two snakes; the survivor wins.
    Dual,
    /// One snake that the computer steers.
    Auto,
}

/// How fast the snakes move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Speed {
    /// 7 steps a second.
    Slow,
    /// 10 steps a second.
    #[default]
    Normal,
    /// 15 steps a second.
    Fast,
}

impl Speed {
    /// Steps in a second.
    pub const fn steps_per_second(self) -> u16 {
        match self {
            Self::Slow => 7,
            Self::Normal => 10,
            Self::Fast => 15,
        }
    }
}

/// The set-up of a game of Snake.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Setup {
    /// Who plays.
    pub mode: Mode,
    /// How fast.
    pub speed: Speed,
    /// Columns of the board.
    pub width: u8,
    /// Rows of the board.
    pub height: u8,
}

impl Setup {
    /// The standard board at the normal speed.
    pub const fn standard(mode: Mode) -> Self {
        Self { mode, speed: Speed::Normal, width: STANDARD_WIDTH, height: STANDARD_HEIGHT }
    }
}
