//! The rules of Arcade's games, and their computer players.
//!
//! A game is a state and one function that plays a tick. The server, prediction, replays and saves
//! all run it, so it uses integers only and has no clock, I/O or hash order. [`Game`], [`Setup`]
//! and [`Cue`] wrap every game, which lets the rest of the program know none by name.

mod achievement;
mod board;
mod catalogue;
#[allow(missing_docs)]
mod course;
#[doc(hidden)]
#[allow(missing_docs)]
pub mod descent;
mod grid;
mod input;
mod luck;
#[allow(missing_docs)]
mod medal;
pub mod nightmare;
#[allow(missing_docs)]
mod offer;
#[doc(hidden)]
#[allow(missing_docs)]
pub mod party;
#[doc(hidden)]
#[allow(missing_docs)]
pub mod rescue;
mod simulation;
pub mod snake;
#[doc(hidden)]
#[allow(missing_docs)]
pub mod term;
pub mod trek;
mod v1;

#[doc(hidden)]
pub use achievement::Goal;
pub use achievement::{Achievement, Feat};
pub use board::{Board, Column, Record};
pub use catalogue::{Cue, Game, RULES, Setup, achievements, boards};
#[doc(hidden)]
pub use catalogue::{boards_of, courses, duel, goals};
#[doc(hidden)]
pub use course::{Course, DEALING_SECONDS, Dealer};
pub use grid::{Cell, Direction};
pub use input::Key;
#[doc(hidden)]
pub use input::{Input, SeatId};
pub use luck::{Dice, Luck};
#[doc(hidden)]
pub use medal::{Contest, Medal, Target};
#[doc(hidden)]
pub use offer::Offer;
pub use simulation::SetupError;
#[doc(hidden)]
pub use simulation::{Agent, Placings, Simulation, Spec};
pub use v1::{KeyEvent, Outcome, Pilot, Rules, Seat, Terms};
