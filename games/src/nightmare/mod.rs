//! NIGHTMARE: cross a maze alive, by pushing walls, shooting and keeping out of the way.

mod code;
mod controls;
mod enemy;
mod feats;
mod file;
mod maze;
mod pilot;
mod rules;
mod setup;
mod state;
#[cfg(test)]
mod tests;

pub use code::{Breed, Item, Kind, Object, Strength, Tile};
pub use controls::Controls;
pub use enemy::{Enemy, SIGHT};
pub use file::MazeFile;
pub use maze::{Maze, MazeError, Summary};
pub use pilot::Sleepwalker;
pub use setup::{BuiltIn, Difficulty, MazeChoice, Setup, TICKS_PER_SECOND};
pub use state::{
    Bullet, Cue, Game, Place, Player, REMAINS_TICKS, Remains, STEP_TICKS, Shooter, Tally,
};
