//! Snake: impostors steal A+ grades, alone or in a duel.

mod rules;
mod setup;
#[cfg(test)]
mod tests;

pub use rules::{Cue, Game, Snake};
pub use setup::{Mode, Setup, Speed};
