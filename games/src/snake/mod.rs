//! Snake: impostors steal A+ grades, alone or in a duel.

mod autopilot;
mod feats;
mod rival;
mod rules;
mod setup;
#[cfg(test)]
mod tests;

pub use autopilot::Autopilot;
pub use rival::Rival;
pub use rules::{Cue, Game, Snake};
pub use setup::{Mode, Setup, Speed};
