//! The rules of Arcade's games, and their computer players.
//!
//! A game is a state and one function that plays a tick. The server, prediction, replays and saves
//! all run it, so it uses integers only and has no clock, I/O or hash order. [`Game`], [`Setup`]
//! and [`Cue`] wrap every game, which lets the rest of the program know none by name.

mod achievement;
mod board;
mod catalogue;
pub mod company;
mod course;
pub mod descent;
pub mod fleet;
mod grid;
mod input;
mod luck;
mod medal;
pub mod nightmare;
mod offer;
mod outcome;
pub mod party;
pub mod rescue;
mod simulation;
pub mod snake;
pub mod team;
pub mod term;
pub mod trek;

pub use achievement::{Achievement, Feat};
pub use board::{Board, Column, Record};
pub use catalogue::{
    Cue, Game, NO_SAVES, RULES, Setup, achievements, boards, boards_of, courses, duel, presets,
};
pub use course::{Course, DEALING_SECONDS, Dealer};
pub use grid::{Cell, Direction};
pub use input::{Input, Key, SeatId};
pub use luck::{Dice, Luck};
pub use medal::{Contest, Medal, Medals, Target};
pub use offer::Offer;
pub use outcome::{Outcome, Winner};
pub use simulation::{Agent, LateInput, Placings, RoomKind, SetupError, Simulation, Skill, Spec};
