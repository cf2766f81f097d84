//! TERM: one snake of a party, alone in the school with its staff. `docs/players/term.md` has the
//! rules.

mod feats;
mod level;
mod pilot;
mod rules;
mod staff;
#[cfg(test)]
mod tests;

pub use self::level::{Level, Setup};
pub use self::pilot::Truant;
pub use self::rules::{Cue, End, Extra, FUSE, Game, MAX_COMBO, Prize, Tally};
pub use self::staff::Teacher;
