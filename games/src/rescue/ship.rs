//! The Enterprise: where its power goes, and what its crew adds.

use serde::{Deserialize, Serialize};

use crate::Key;
use crate::trek::{GALAXY, Heading, PIXEL, Vector};

const START_HULL: u8 = 5;
/// Ticks in which the powered shield gains a layer.
const RECHARGE: u16 = 180;
/// Ticks after a hit in which nothing else can hit.
const GRACE: u8 = 60;

/// The one system that has the ship's spare power.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Power {
    /// It recharges.
    Shield,
    /// They fire twice as often, further, and through a whole line.
    Guns,
    /// They fly nearly twice as fast.
    Engines,
}

impl Power {
    /// Every system. If several keys go down in one tick, the last here wins.
    pub const ALL: [Self; 3] = [Self::Shield, Self::Guns, Self::Engines];

    /// The key that moves the power here.
    pub const fn key(self) -> Key {
        match self {
            Self::Shield => Key::Slower,
            Self::Guns => Key::Blast,
            Self::Engines => Key::Faster,
        }
    }
}

/// A post that cadets can crew.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Upgrade {
    /// A faster reload.
    Gunners,
    /// More reach.
    Optics,
    /// More speed.
    Engineers,
    /// One more layer, and a full shield.
    Deflectors,
    /// Pods come aboard from further off.
    Tractor,
    /// Three points of hull.
    Repairs,
}

impl Upgrade {
    /// Every post, in the order in which a ship counts its crews.
    pub const ALL: [Self; 6] = [
        Self::Gunners,
        Self::Optics,
        Self::Engineers,
        Self::Deflectors,
        Self::Tractor,
        Self::Repairs,
    ];
    /// The cadets that it takes from the bridge.
    pub const CREW: u16 = 2;
    /// How often one can be crewed. Repairs have no such limit.
    pub(crate) const MAX: u8 = 3;
}

/// The player's ship.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ship {
    /// Where it is in the galaxy.
    pub position: Vector,
    /// The way that it faces, flies and fires.
    pub heading: Heading,
    /// The system that has the spare power.
    pub power: Power,
    /// At 0 the run ends.
    pub hull: u8,
    /// Layers, each of which takes one hit.
    pub shield: u8,
    /// Ticks of power that have gone into the next layer.
    pub charge: u16,
    /// Ticks until the guns can fire.
    pub reload: u8,
    /// Ticks until it can be hit again.
    pub grace: u8,
    /// How often each of [`Upgrade::ALL`] has been crewed.
    pub crews: [u8; Upgrade::ALL.len()],
}

impl Ship {
    /// The most that repairs can raise the hull to.
    pub const MAX_HULL: u8 = 8;
    pub(crate) const RADIUS: i32 = 9 * PIXEL;

    pub(crate) fn new() -> Self {
        Self {
            position: GALAXY.scaled(1, 2),
            heading: Heading::Up,
            power: Power::Guns,
            hull: START_HULL,
            shield: 1,
            charge: 0,
            reload: 0,
            grace: 0,
            crews: Default::default(),
        }
    }

    pub(crate) fn crews(&self, upgrade: Upgrade) -> u8 {
        self.crews[upgrade as usize]
    }

    fn bonus(&self, upgrade: Upgrade, each: i32) -> i32 {
        i32::from(self.crews(upgrade)) * each
    }

    /// Its motion in a tick.
    pub fn velocity(&self) -> Vector {
        let percent = if self.power == Power::Engines { 270 } else { 145 };
        self.heading.vector().scaled(percent + self.bonus(Upgrade::Engineers, 20), 100)
    }

    /// How far its guns shoot.
    pub fn reach(&self) -> i32 {
        PIXEL
            * (if self.power == Power::Guns { 190 } else { 135 } + self.bonus(Upgrade::Optics, 25))
    }

    pub(crate) fn reload_ticks(&self) -> u8 {
        let ticks = 30 - 4 * self.crews(Upgrade::Gunners);
        if self.power == Power::Guns { ticks / 2 } else { ticks }
    }

    /// How near a pod must be to come aboard.
    pub(crate) fn grasp(&self) -> i32 {
        PIXEL * (28 + self.bonus(Upgrade::Tractor, 22))
    }

    /// The most layers that its shield can have.
    pub fn max_shield(&self) -> u8 {
        2 + self.crews(Upgrade::Deflectors)
    }

    /// How much of the next layer is there, in percent.
    pub fn charge_percent(&self) -> u16 {
        self.charge * 100 / RECHARGE
    }

    /// Flies for a tick, and tells whether the shield has gained a layer.
    pub(crate) fn cruise(&mut self) -> bool {
        self.position = (self.position + self.velocity()).wrapped();
        (self.reload, self.grace) = (self.reload.saturating_sub(1), self.grace.saturating_sub(1));
        self.charge += u16::from(self.power == Power::Shield && self.shield < self.max_shield());
        let is_charged = self.charge == RECHARGE;
        if is_charged {
            (self.charge, self.shield) = (0, self.shield + 1);
        }
        is_charged
    }

    /// Takes a hit, and tells whether it was the shield that took it.
    pub(crate) fn take_hit(&mut self) -> bool {
        let is_shielded = self.shield > 0;
        let taker = if is_shielded { &mut self.shield } else { &mut self.hull };
        (*taker, self.grace) = (taker.saturating_sub(1), GRACE);
        is_shielded
    }

    pub(crate) fn can_use(&self, upgrade: Upgrade) -> bool {
        match upgrade {
            Upgrade::Repairs => self.hull < Self::MAX_HULL,
            _ => self.crews(upgrade) < Upgrade::MAX,
        }
    }

    pub(crate) fn install(&mut self, upgrade: Upgrade) {
        self.crews[upgrade as usize] = Upgrade::MAX.min(self.crews(upgrade) + 1);
        match upgrade {
            Upgrade::Repairs => self.hull = Self::MAX_HULL.min(self.hull + 3),
            Upgrade::Deflectors => self.shield = self.max_shield(),
            _ => {}
        }
    }

    pub(crate) fn is_sound(&self) -> bool {
        self.position.is_in_galaxy()
            && self.crews.iter().all(|&crews| crews <= Upgrade::MAX)
            && self.hull <= Self::MAX_HULL
            && self.shield <= self.max_shield()
            && self.charge < RECHARGE
    }
}
