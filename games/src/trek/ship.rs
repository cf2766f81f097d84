//! The Enterprise: its motion, its power and its trigger.

use serde::{Deserialize, Serialize};

use super::laser::Laser;
use super::rules::{Cue, TICKS_PER_SECOND};
use super::space::{GALAXY, Heading, PIXEL, Vector};

const START_SPEED: u8 = 1;
const START_POWER: u16 = 100;
/// What each step of speed adds to a tick's motion: 37.5 pixels a second.
const PACE_PER_SPEED: i32 = PIXEL * 5 / 8;
/// The power that a second at each speed uses.
const POWER_PER_SECOND: [u16; Ship::MAX_SPEED as usize + 1] = [0, 1, 2, 4, 7, 11];

/// The player's ship.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ship {
    /// Where it is in the galaxy.
    pub position: Vector,
    /// The way that it faces, cruises and fires.
    pub heading: Heading,
    /// The speed that the player has set, up to [`Self::MAX_SPEED`].
    pub speed: u8,
    /// Power in store, up to [`Self::MAX_POWER`].
    pub power: u16,
    /// Sixtieths of a unit of power that the engines have used and not yet taken from the store.
    pub burnt: u16,
    /// Ticks until a laser can fire.
    pub reload: u8,
    /// A shot that was asked for during the reload, and follows it.
    pub queued: Option<Laser>,
}

impl Ship {
    /// The top speed.
    pub const MAX_SPEED: u8 = 5;
    /// The most power that the ship can store.
    pub const MAX_POWER: u16 = 200;
    /// Power is low at this level and below.
    pub const LOW_POWER: u16 = 20;

    pub(super) fn new() -> Self {
        Self {
            position: GALAXY.scaled(1, 2),
            heading: Heading::Up,
            speed: START_SPEED,
            power: START_POWER,
            burnt: 0,
            reload: 0,
            queued: None,
        }
    }

    /// Its motion in a tick: none without power.
    pub fn velocity(&self) -> Vector {
        let speed = if self.power == 0 { 0 } else { self.speed };
        self.heading.vector().scaled(i32::from(speed) * PACE_PER_SPEED, PIXEL)
    }

    /// Whether the player should be warned.
    pub fn is_low_on_power(&self) -> bool {
        self.power <= Self::LOW_POWER
    }

    pub(super) fn change_speed(&mut self, change: i8, cue: &mut dyn FnMut(Cue)) {
        let speed = self.speed.saturating_add_signed(change).min(Self::MAX_SPEED);
        if speed != self.speed {
            self.speed = speed;
            cue(Cue::SpeedChanged(speed));
        }
    }

    pub(super) fn cruise(&mut self, cue: &mut dyn FnMut(Cue)) {
        if self.power == 0 {
            return;
        }
        self.position = (self.position + self.velocity()).wrapped();
        self.burnt += POWER_PER_SECOND[usize::from(self.speed)];
        self.spend(self.burnt / TICKS_PER_SECOND, cue);
        self.burnt %= TICKS_PER_SECOND;
    }

    pub(super) fn recharge(&mut self, power: u16) {
        self.power = (self.power + power).min(Self::MAX_POWER);
    }

    fn spend(&mut self, power: u16, cue: &mut dyn FnMut(Cue)) {
        let before = *self;
        self.power = self.power.saturating_sub(power);
        if self.power == 0 && before.power > 0 {
            cue(Cue::PowerOut);
        } else if self.is_low_on_power() && !before.is_low_on_power() {
            cue(Cue::PowerLow);
        }
    }

    /// Runs the reload for a tick, and returns the laser that fires in it, already paid for.
    pub(super) fn shoot(&mut self, fire_held: bool, cue: &mut dyn FnMut(Cue)) -> Option<Laser> {
        if self.queued.take_if(|laser| laser.cost() > self.power).is_some() {
            cue(Cue::Clicked);
        }
        self.reload = self.reload.saturating_sub(1);
        if self.reload > 0 {
            return None;
        }
        let laser = self.queued.take().or(fire_held.then_some(Laser::Standard))?;
        self.reload = laser.reload_ticks();
        self.spend(laser.cost(), cue);
        Some(laser)
    }

    pub(super) fn is_sound(&self) -> bool {
        self.position.is_in_galaxy()
            && self.speed <= Self::MAX_SPEED
            && self.power <= Self::MAX_POWER
            && self.burnt < TICKS_PER_SECOND
            && self.reload <= Laser::Blast.reload_ticks()
    }
}
