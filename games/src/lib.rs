//! The rules of Arcade's games, and their computer players.
//!
//! A game is a state and one function, [`Rules::step`]. The server, prediction, replays and saves
//! all run it, so it uses integers only and has no clock, I/O or hash order. [`Game`], [`Setup`]
//! and [`Cue`] wrap every game, which lets the rest of the program know none by name.

mod achievement;
mod board;
mod catalogue;
mod grid;
mod input;
mod luck;
pub mod nightmare;
mod rules;
pub mod snake;
pub mod trek;

pub use achievement::{Achievement, Feat};
pub use board::{Board, Column, Record};
pub use catalogue::{Cue, Game, RULES, Setup, achievements, boards};
pub use grid::{Cell, Direction};
pub use input::{Key, KeyEvent, Seat};
pub use luck::{Dice, Luck};
pub use rules::{Outcome, Pilot, Rules, SetupError, Terms};
