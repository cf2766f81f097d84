//! The two lasers, and what a beam touches.
//!
//! A beam stays joined to the ship and kills along its whole length, so it can skip no enemy,
//! and its reach on the screen is the same at every speed.

use serde::{Deserialize, Serialize};

use super::space::{Heading, PIXEL, SCREEN, Vector};

/// Ticks that a beam takes to reach its full length.
const TRAVEL_TICKS: u8 = 5;
/// A shot bends to a target that is this many times further ahead than aside: 18 degrees.
const LOCK_SLOPE: i32 = 3;
/// An enemy this close to a beam takes fright.
const SCARE_DISTANCE: i32 = 72 * PIXEL;

/// A way to fire. Of two that are asked for at once, the greater fires.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Laser {
    /// The free one.
    Standard,
    /// Full power: longer, wider and slower to reload.
    Blast,
}

impl Laser {
    /// How far from the centre of the ship it kills.
    pub const fn reach(self) -> i32 {
        match self {
            Self::Standard => SCREEN.x / 4,
            Self::Blast => SCREEN.x / 2,
        }
    }

    /// How far to either side of its line it kills, measured to the centre of an enemy.
    const fn half_width(self) -> i32 {
        match self {
            Self::Standard => 14 * PIXEL,
            Self::Blast => 22 * PIXEL,
        }
    }

    /// The power that a shot takes.
    pub(super) const fn cost(self) -> u16 {
        match self {
            Self::Standard => 0,
            Self::Blast => 3,
        }
    }

    /// Ticks from this shot to the next of either laser.
    pub(super) const fn reload_ticks(self) -> u8 {
        match self {
            Self::Standard => 18,
            Self::Blast => 36,
        }
    }
}

/// A shot in flight. It runs from the ship along `direction` for [`Self::length`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Beam {
    /// Which laser fired it.
    pub laser: Laser,
    /// A vector of one pixel: the ship's heading when it fired, bent towards a target.
    pub direction: Vector,
    /// Ticks since it was fired, below [`Self::LIFE_TICKS`].
    pub age: u8,
    /// Enemies that it has killed.
    pub kills: u8,
}

impl Beam {
    /// How long a beam lasts. It is less than any reload, so there is one beam at most.
    pub const LIFE_TICKS: u8 = 10;

    /// A new beam, locked on the nearest of `targets` that is in range and roughly ahead.
    pub(super) fn aimed(
        laser: Laser,
        heading: Heading,
        targets: impl Iterator<Item = Vector>,
    ) -> Self {
        let ahead = heading.vector();
        let direction = targets
            .filter(|offset| offset.is_shorter_than(laser.reach()))
            .filter(|o| o.along(ahead) > LOCK_SLOPE * o.along(ahead.turned_right()).abs())
            .min_by_key(|offset| offset.dot(*offset))
            .map_or(ahead, |offset| offset.resized(PIXEL));
        Self { laser, direction, age: 0, kills: 0 }
    }

    /// How far it has travelled, up to its laser's reach.
    pub fn length(&self) -> i32 {
        self.laser.reach() * i32::from(TRAVEL_TICKS.min(self.age + 1)) / i32::from(TRAVEL_TICKS)
    }

    /// The beam a tick later, unless it has faded.
    pub(super) fn aged(self) -> Option<Self> {
        Some(Self { age: self.age + 1, ..self }).filter(|beam| beam.age < Self::LIFE_TICKS)
    }

    /// Whether it kills an enemy at this offset from the ship.
    pub(super) fn hits(&self, offset: Vector) -> bool {
        (0..=self.length()).contains(&offset.along(self.direction))
            && offset.along(self.direction.turned_right()).abs() <= self.laser.half_width()
    }

    /// Whether it frightens an enemy at this offset from the ship.
    pub(super) fn scares(&self, offset: Vector) -> bool {
        let closest = offset.along(self.direction).clamp(0, self.length());
        (offset - self.direction.scaled(closest, PIXEL)).is_shorter_than(SCARE_DISTANCE)
    }

    pub(super) fn is_sound(&self) -> bool {
        self.age < Self::LIFE_TICKS && self.direction.is_within(Vector::new(PIXEL, PIXEL))
    }
}
