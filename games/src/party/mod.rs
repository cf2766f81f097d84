//! Party: up to eight snakes on one board, round after round. `docs/players/party.md` has the
//! rules.

mod arena;
mod computer;
mod movement;
mod rules;
mod setup;
mod snake;
#[cfg(test)]
mod tests;

pub use self::arena::{Arena, Map, Plan};
pub use self::computer::Computer;
pub use self::rules::{Cue, Game, Item, Pickup, Player, Presence};
pub use self::setup::{Length, MAX_POINTS, Setup};
pub use self::snake::{Cause, Crash, MAX_GRADES, Snake};
