//! RESCUE: the Enterprise against waves of invaders, with cadets to save. `docs/players/rescue.md`
//! has the rules. It has Star Trek's galaxy, units and helm.

mod combat;
mod enemy;
mod feats;
mod pilot;
mod rules;
mod ship;
#[cfg(test)]
mod tests;
mod wave;
mod weapons;

pub use self::enemy::{Enemy, Kind, Torpedo};
pub use self::pilot::{Captain, Style};
pub(crate) use self::rules::MAX_TORPEDOES;
pub use self::rules::{Beam, Cue, Game, Setup, Tally};
pub use self::ship::{Power, Ship, Upgrade};
pub use self::wave::{Pod, Wave};
pub(crate) use self::weapons::Attack;
