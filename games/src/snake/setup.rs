//! The choices made before a game of Snake.

use serde::{Deserialize, Serialize};

use crate::{Board, Column, LateInput, RoomKind, SetupError, Spec};

const STANDARD_WIDTH: u8 = 40;
const STANDARD_HEIGHT: u8 = 20;
/// A snake of three, and a cell to move to.
pub(super) const MIN_WIDTH: u8 = 4;
/// A row for each snake of a duel.
pub(super) const MIN_HEIGHT: u8 = 2;

pub(super) const BOARD: Board =
    Board { id: "snake", title: "Snake", top: 5, columns: &[Column::Score] };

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

    pub(super) fn spec(&self) -> Result<Spec, SetupError> {
        if self.width < MIN_WIDTH || self.height < MIN_HEIGHT {
            return Err(SetupError(format!(
                "A {}x{} board is too small: Snake needs at least {MIN_WIDTH}x{MIN_HEIGHT}.",
                self.width, self.height
            )));
        }
        let board = (*self == Self::standard(Mode::Single)).then_some(&BOARD);
        let solo = Spec {
            countdown_seconds: if self.mode == Mode::Auto { 1 } else { 3 },
            held_keys: false,
            saves: self.mode == Mode::Single,
            demo: self.mode == Mode::Auto,
            ..Spec::solo(self.speed.steps_per_second(), board)
        };
        Ok(match self.mode {
            Mode::Single | Mode::Auto => solo,
            Mode::Dual => Spec {
                seats: 2,
                room: RoomKind::Duel,
                is_rated: true,
                is_head_to_head: true,
                late_input: LateInput::DelayStep,
                ..solo
            },
        })
    }
}
