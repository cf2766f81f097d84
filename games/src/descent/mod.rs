//! DESCENT: floor under floor of NIGHTMARE's mazes, in the dark. `docs/players/descent.md` has the
//! rules.
//!
//! A floor is a game of NIGHTMARE, played by its frozen rules. These add what lies on top of one.

pub(crate) mod architect;
mod feats;
mod floor;
pub(crate) mod pilot;
mod rules;
mod sight;
mod stalker;
#[cfg(test)]
mod tests;

pub use self::floor::{Floor, Spikes};
pub use self::pilot::{Dreamer, Style};
pub use self::rules::{Boon, Cue, Game, Hazard, Setup, Tally};
pub use self::stalker::Stalker;
