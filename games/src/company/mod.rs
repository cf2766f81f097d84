//! COMPANY: DESCENT for a team, on floors that one screen shows. `docs/players/company.md` has the
//! rules.
//!
//! A floor is one of DESCENT's, and its enemies, bullets, spikes and stalkers act by the frozen rules
//! of NIGHTMARE and DESCENT. Those know one player, `maze.player`. Here that is parked inside a wall,
//! and stands in for a dreamer only while an enemy looks or a stalker hunts.

mod companion;
mod dangers;
mod dreamer;
mod feats;
mod gates;
mod rules;
#[cfg(test)]
mod tests;

pub use self::companion::Companion;
pub use self::dreamer::{Dreamer, Fall};
pub use self::gates::Gate;
pub use self::rules::{Cue, Game, Setup};
use crate::Cell;
use crate::descent::Floor;
use crate::nightmare::Place;

const PARKED: Place = Place::at(Cell::new(0, 0));

/// Runs `act` with the maze's own player on `cell`.
fn with_player_on<T>(floor: &mut Floor, cell: Cell, act: impl FnOnce(&mut Floor) -> T) -> T {
    floor.maze.player.place = Place::at(cell);
    let result = act(floor);
    floor.maze.player.place = PARKED;
    result
}
