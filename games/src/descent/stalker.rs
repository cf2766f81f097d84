//! The stalker, which comes for a player who lingers or is loud. It cannot be killed.

use serde::{Deserialize, Serialize};

use super::Floor;
use crate::nightmare::{Place, Shooter, Tile};
use crate::{Cell, Direction};

// In ticks.
/// Its first step takes this long. The player's takes 5.
const SLOWEST: u16 = 9;
const FASTEST: u16 = 4;
/// After each of these it is a tick quicker.
const QUICKENING: u16 = 210;
const RISING: u8 = 45;
const STUN: u8 = 90;

/// The stalker, while it is on the floor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stalker {
    /// Where it is, and where it came from.
    pub place: Place,
    /// Ticks until it moves or bites again.
    pub stun: u8,
    /// Ticks since it came.
    pub age: u16,
}

impl Stalker {
    pub(crate) fn new(cell: Cell) -> Self {
        Self { place: Place::at(cell), stun: RISING, age: 0 }
    }

    /// Ticks that its step takes.
    pub fn pace(&self) -> u8 {
        SLOWEST.saturating_sub(self.age / QUICKENING).max(FASTEST) as u8
    }

    pub(crate) fn bites(&self, floor: &Floor) -> bool {
        self.stun == 0 && self.place.cell == floor.player()
    }

    /// Stops a bullet of the player's, and tells whether it did.
    pub(crate) fn catch_bullet(&mut self, floor: &mut Floor) -> bool {
        let bullets = &mut floor.maze.bullets;
        let before = bullets.len();
        bullets.retain(|it| it.shooter != Shooter::Player || it.place.cell != self.place.cell);
        let is_hit = bullets.len() < before;
        if is_hit {
            self.stun = STUN;
        }
        is_hit
    }

    /// Plays a tick, and tells whether it took a step. Only fixed walls stand in its way.
    pub(crate) fn hunt(&mut self, floor: &Floor) -> bool {
        (self.age, self.place.age) = (self.age.saturating_add(1), self.place.age.saturating_add(1));
        self.stun = self.stun.saturating_sub(1);
        if self.stun > 0 || self.place.age < self.pace() || self.bites(floor) {
            return false;
        }
        let scent =
            floor.distances(floor.player(), |cell| floor.maze.tile(cell) != Tile::FixedWall);
        let around =
            Direction::ALL.into_iter().filter_map(|way| floor.maze.next_to(self.place.cell, way));
        let nearest = around.filter_map(|cell| Some((scent.to(cell)?, cell))).min();
        nearest.inspect(|&(_, cell)| self.place.move_to(cell)).is_some()
    }
}
