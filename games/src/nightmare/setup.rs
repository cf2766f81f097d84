//! The choices made before a game of NIGHTMARE: the maze and the difficulty.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::file::MazeFile;
use super::maze::Maze;
use crate::{Board, Column};

/// Ticks in a second of play.
pub const TICKS_PER_SECOND: u16 = 30;

/// A board for each maze and difficulty, in the order of their `ALL` lists.
pub(super) const BOARDS: &[Board] = &[
    board("nightmare-nursery-easy", "NIGHTMARE: The Nursery, Easy"),
    board("nightmare-nursery-hard", "NIGHTMARE: The Nursery, Hard"),
    board("nightmare-cellar-easy", "NIGHTMARE: The Cellar, Easy"),
    board("nightmare-cellar-hard", "NIGHTMARE: The Cellar, Hard"),
    board("nightmare-manor-easy", "NIGHTMARE: The Manor, Easy"),
    board("nightmare-manor-hard", "NIGHTMARE: The Manor, Hard"),
];

const fn board(id: &'static str, title: &'static str) -> Board {
    Board { id, title, top: 10, columns: &[Column::Score, Column::Time] }
}

/// How hard the game is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Difficulty {
    /// 10 health.
    #[default]
    Easy,
    /// 5 health, against faster and stronger enemies.
    Hard,
}

impl Difficulty {
    /// Both difficulties, easier first.
    pub const ALL: [Self; 2] = [Self::Easy, Self::Hard];

    /// The player's health at the start.
    pub const fn start_health(self) -> u16 {
        match self {
            Self::Easy => 10,
            Self::Hard => 5,
        }
    }
}

/// A maze that comes with the game. Replays name it, so its file is frozen with the rules.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BuiltIn {
    /// The lesson.
    #[default]
    Nursery,
    /// The middle one, which fills the screen.
    Cellar,
    /// The long one, which scrolls.
    Manor,
}

impl BuiltIn {
    /// The three mazes, shortest first.
    pub const ALL: [Self; 3] = [Self::Nursery, Self::Cellar, Self::Manor];

    /// Its name in commands and in the ids of its boards.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Nursery => "nursery",
            Self::Cellar => "cellar",
            Self::Manor => "manor",
        }
    }

    /// Its name for people.
    pub const fn title(self) -> &'static str {
        match self {
            Self::Nursery => "The Nursery",
            Self::Cellar => "The Cellar",
            Self::Manor => "The Manor",
        }
    }

    /// One line about it, for a menu.
    pub const fn blurb(self) -> &'static str {
        match self {
            Self::Nursery => "Nine small rooms, each with one thing to learn.",
            Self::Cellar => "Barrels, rats, and a boiler full of gold.",
            Self::Manor => "Fifteen rooms lie between you and your bed.",
        }
    }

    /// Its table on this difficulty.
    pub const fn board(self, difficulty: Difficulty) -> &'static Board {
        &BOARDS[self as usize * Difficulty::ALL.len() + difficulty as usize]
    }

    /// Its grid.
    pub fn maze(self) -> &'static Maze {
        static MAZES: LazyLock<[Maze; 3]> = LazyLock::new(|| {
            [
                include_str!("mazes/nursery.txt"),
                include_str!("mazes/cellar.txt"),
                include_str!("mazes/manor.txt"),
            ]
            .map(|file| MazeFile::parse(file).expect("the tests play every built-in maze").maze)
        });
        &MAZES[self as usize]
    }
}

/// Which maze is played.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MazeChoice {
    /// One of the three, for its table.
    BuiltIn(BuiltIn),
    /// A player's own, which is unranked.
    Custom(Maze),
}

/// The set-up of a game of NIGHTMARE.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Setup {
    /// Where.
    pub maze: MazeChoice,
    /// How hard.
    pub difficulty: Difficulty,
}

impl Setup {
    /// A ranked game in a built-in maze.
    pub const fn built_in(maze: BuiltIn, difficulty: Difficulty) -> Self {
        Self { maze: MazeChoice::BuiltIn(maze), difficulty }
    }

    /// An unranked game in a player's own maze.
    pub const fn custom(maze: Maze, difficulty: Difficulty) -> Self {
        Self { maze: MazeChoice::Custom(maze), difficulty }
    }

    /// The maze, and which of the built-in ones it is.
    pub(super) fn resolve(&self) -> (&Maze, Option<BuiltIn>) {
        match &self.maze {
            MazeChoice::BuiltIn(built_in) => (built_in.maze(), Some(*built_in)),
            MazeChoice::Custom(maze) => (maze, None),
        }
    }
}
