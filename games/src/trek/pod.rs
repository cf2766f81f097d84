//! The escape pods that the cadets drift in.

use serde::{Deserialize, Serialize};

use super::space::{Heading, PIXEL, Vector};
use crate::Dice;

/// A tick's drift: 7.5 pixels a second.
const PACE: i32 = PIXEL / 8;

/// A pod with one cadet aboard. Lasers and enemies pass it by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pod {
    /// The same for all its life, and shared with no other pod or enemy.
    pub id: u32,
    /// Where it is in the galaxy.
    pub position: Vector,
    /// The way that it drifts.
    pub heading: Heading,
}

impl Pod {
    /// A pod that a ship at `ship` cannot see yet.
    pub(super) fn new(id: u32, ship: Vector, dice: &mut Dice) -> Self {
        let heading = dice.pick(&Heading::ALL);
        Self { id, position: ship.somewhere_out_of_view(dice), heading }
    }

    pub(super) fn drift(&mut self) {
        self.position = (self.position + self.heading.vector().scaled(PACE, PIXEL)).wrapped();
    }
}
