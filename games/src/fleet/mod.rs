//! FLEET: RESCUE for a team, in an arena that one screen shows. `docs/players/fleet.md` has the rules.
//!
//! Its ships, invaders and pods are RESCUE's, and fly and shoot by RESCUE's frozen rules.

mod combat;
mod feats;
mod pilot;
mod rules;
#[cfg(test)]
mod tests;
mod wave;
mod wingman;

pub use self::pilot::Pilot;
pub use self::rules::{Cue, Game, Setup};
pub use self::wave::Wave;
pub use self::wingman::Wingman;
use crate::trek::{PIXEL, Vector};

/// The size of the arena, whose top left corner is at 0, 0. The screen shows it at two thirds.
pub const ARENA: Vector = Vector::new(960 * PIXEL, 474 * PIXEL);
const MIDDLE: Vector = Vector::new(ARENA.x / 2, ARENA.y / 2);

/// The nearest place to `place` that is `margin` pixels inside the arena. RESCUE's rules wrap a place
/// that is beyond its top or left edge.
fn confined(place: Vector, margin: i32) -> Vector {
    let (offset, [x, y]) =
        (MIDDLE.offset_to(place), [MIDDLE.x, MIDDLE.y].map(|it| it - margin * PIXEL));
    MIDDLE + Vector::new(offset.x.clamp(-x, x), offset.y.clamp(-y, y))
}
