//! The rules of Arcade's games, and their computer players.
//!
//! A game is a state and one function that plays a tick. The server, prediction, replays and saves
//! all run it, so it uses integers only and has no clock, I/O or hash order. [`Game`], [`Setup`]
//! and [`Cue`] wrap every game, which lets the rest of the program know none by name.

mod achievement;
mod board;
mod catalogue;
mod grid;
mod input;
mod luck;
pub mod nightmare;
#[doc(hidden)]
#[allow(missing_docs)]
pub mod party;
mod simulation;
pub mod snake;
pub mod trek;
mod v1;

pub use achievement::{Achievement, Feat};
pub use board::{Board, Column, Record};
pub use catalogue::{Cue, Game, RULES, Setup, achievements, boards};
pub use grid::{Cell, Direction};
pub use input::Key;
#[doc(hidden)]
pub use input::{Input, SeatId};
pub use luck::{Dice, Luck};
pub use simulation::SetupError;
#[doc(hidden)]
pub use simulation::{Agent, Placings, Simulation, Spec};
pub use v1::{KeyEvent, Outcome, Pilot, Rules, Seat, Terms};
