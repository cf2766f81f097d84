//! An invader: how it stalks, uncloaks, attacks and flees.

use serde::{Deserialize, Serialize};

use super::ship::Ship;
use super::space::{PIXEL, Vector};
use crate::Dice;

/// What a cloak adds to an enemy's pace, so that the wait for one from afar is short.
const CLOAKED_PACE: i32 = 3 * PIXEL;
const SHIMMER_TICKS: u8 = 30;
pub(super) const FLEE_TICKS: u8 = 40;
/// After fleeing, an enemy ignores beams for this long. Else steady fire would be a shield.
const BOLD_TICKS: u8 = 200;
/// The most that an enemy drifts sideways, in `VEER_SCALE`ths of its pace.
const MAX_VEER: i8 = 4;
const VEER_SCALE: i32 = 8;
const MEAN_TICKS_PER_VEER: u32 = 45;
/// A tick closes one part in this many of the gap to the velocity that an enemy wants.
const INERTIA: i32 = 3;
/// No course asks for more than this.
const VELOCITY_LIMIT: Vector = Vector::new(24 * PIXEL, 24 * PIXEL);

/// An enemy ship.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Enemy {
    /// The same for all its life, and shared with no other enemy or pod.
    pub id: u32,
    /// Where it is in the galaxy.
    pub position: Vector,
    /// Its motion in the last tick.
    pub velocity: Vector,
    /// True until it first crosses the border of the screen.
    pub cloaked: bool,
    /// Ticks until it has fully appeared.
    pub shimmer: u8,
    /// How hard it drifts to its right, or to its left if negative.
    pub veer: i8,
    /// Ticks until a beam can scare it again. It flees for the first of them.
    pub fright: u8,
}

impl Enemy {
    pub(super) fn new(id: u32, position: Vector) -> Self {
        let velocity = Vector::default();
        Self { id, position, velocity, cloaked: true, shimmer: SHIMMER_TICKS, veer: 0, fright: 0 }
    }

    /// How far it has uncloaked, from 0 (unseen) to 100 (solid).
    pub fn uncloaked_percent(&self) -> u8 {
        (100 - u16::from(self.shimmer) * 100 / u16::from(SHIMMER_TICKS)) as u8
    }

    /// Whether it is running from a beam.
    pub fn is_fleeing(&self) -> bool {
        self.fright > BOLD_TICKS
    }

    pub(super) fn scare(&mut self) {
        if self.fright == 0 {
            self.fright = FLEE_TICKS + BOLD_TICKS;
        }
    }

    /// Flies for one tick. `pace` is the length of a tick's motion in an attack.
    pub(super) fn fly(&mut self, ship: &Ship, pace: i32, dice: &mut Dice) {
        if dice.roll(MEAN_TICKS_PER_VEER) == 0 {
            self.veer = dice.roll(2 * MAX_VEER as u32 + 1) as i8 - MAX_VEER;
        }
        let wanted = self.course(ship, pace);
        self.velocity = self.velocity + (wanted - self.velocity).scaled(1, INERTIA);
        self.position = (self.position + self.velocity).wrapped();
        self.fright = self.fright.saturating_sub(1);
        if !self.cloaked {
            self.shimmer = self.shimmer.saturating_sub(1);
        }
    }

    fn course(&self, ship: &Ship, pace: i32) -> Vector {
        let to_ship = self.position.offset_to(ship.position);
        let ahead = if self.is_fleeing() {
            -to_ship.resized(pace * 3 / 2)
        } else if self.cloaked {
            // Matching the ship's motion spreads arrivals round the border, at any speed.
            return to_ship.resized(pace + CLOAKED_PACE) + ship.velocity();
        } else {
            to_ship.resized(pace)
        };
        ahead + ahead.turned_right().scaled(self.veer.into(), VEER_SCALE)
    }

    pub(super) fn is_sound(&self) -> bool {
        self.position.is_in_galaxy()
            && self.velocity.is_within(VELOCITY_LIMIT)
            && self.shimmer <= SHIMMER_TICKS
            && (-MAX_VEER..=MAX_VEER).contains(&self.veer)
    }
}
