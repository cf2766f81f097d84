//! Star Trek: the Enterprise searches the galaxy for lost cadets, and holds off the invaders.
//!
//! Lengths are in [`PIXEL`]ths of a pixel and times are in ticks, unless a name says otherwise.

mod enemy;
mod feats;
mod helm;
mod laser;
mod pilots;
mod pod;
mod rate;
mod rules;
mod ship;
mod space;
#[cfg(test)]
mod tests;

pub use enemy::Enemy;
pub use helm::Helm;
pub use laser::{Beam, Laser};
pub use pilots::{Autopilot, Style};
pub use pod::Pod;
pub use rules::{Cue, Game, Setup, TICKS_PER_SECOND, Tally};
pub use ship::Ship;
pub use space::{GALAXY, Heading, PIXEL, SCREEN, Vector};
