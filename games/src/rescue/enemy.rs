//! The invaders: what each kind is, and how it flies. None of it is left to chance.

use serde::{Deserialize, Serialize};

use crate::trek::{PIXEL, Vector};

/// The length of [`Enemy::facing`], which leaves room for fine turns.
const FACING: i32 = 16 * PIXEL;

/// A type of invader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// Flies at the ship, in packs.
    Rammer,
    /// Tows a pod away.
    Snatcher,
    /// Keeps its distance, and fires torpedoes.
    Gunship,
    /// Lies by a pod, and blows up all that is near.
    Mine,
    /// Cannot be hurt from the front, and turns slowly.
    Bulwark,
    /// Cloaked, but for while it charges a lance along the ship's course.
    Lancer,
    /// A boss that launches rammers and rings of torpedoes.
    Carrier,
    /// A boss with a bulwark's armour and a lancer's lance.
    Dreadnought,
}

/// Lengths are in pixels.
pub(crate) struct Traits {
    hull: u16,
    radius: i32,
    /// Hundredths of a pixel in a tick.
    pace: i32,
    /// 256ths of a radian in a tick.
    turn: i32,
    /// The distance that it keeps from the ship.
    standoff: i32,
    /// Ticks between two uses of its weapon; 0 with none.
    pub(crate) period: u16,
    pub(crate) points: u32,
}

impl Kind {
    pub(crate) const fn traits(self) -> Traits {
        let (hull, radius, pace, turn, standoff, period, points) = match self {
            Self::Rammer => (1, 11, 135, 8, 0, 0, 10),
            Self::Snatcher => (3, 12, 120, 14, 0, 0, 30),
            Self::Gunship => (3, 13, 110, 10, 160, 170, 25),
            Self::Mine => (1, 9, 0, 0, 0, 0, 5),
            Self::Bulwark => (2, 16, 75, 2, 0, 0, 40),
            Self::Lancer => (2, 11, 170, 16, 150, 260, 40),
            Self::Carrier => (36, 36, 55, 2, 130, 140, 400),
            Self::Dreadnought => (18, 34, 65, 2, 70, 220, 500),
        };
        Traits { hull, radius, pace, turn, standoff, period, points }
    }

    /// Its size, for shots and collisions.
    pub const fn radius(self) -> i32 {
        self.traits().radius * PIXEL
    }

    /// Whether it comes alone, and survives a collision with the ship.
    pub const fn is_boss(self) -> bool {
        matches!(self, Self::Carrier | Self::Dreadnought)
    }

    /// Whether it deflects shots from the front.
    pub const fn is_armoured(self) -> bool {
        matches!(self, Self::Bulwark | Self::Dreadnought)
    }

    /// Its hull as it arrives in `wave`. All but mines get tougher.
    pub fn hull(self, wave: u16) -> u16 {
        let waves_for_one_more = match self {
            Self::Mine => u16::MAX,
            Self::Carrier | Self::Dreadnought => 1,
            _ => 7,
        };
        self.traits().hull + wave.min(1000) / waves_for_one_more
    }
}

/// One invader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Enemy {
    /// The same for as long as it lives.
    pub id: u16,
    /// What it is.
    pub kind: Kind,
    /// Where it is in the galaxy.
    pub position: Vector,
    /// Where its nose points. It is 16 pixels long.
    pub facing: Vector,
    /// The hits that it takes to destroy it.
    pub hull: u16,
    /// Ticks since it arrived.
    pub age: u32,
    /// For a snatcher with a pod: the ticks that it has towed it.
    pub towing: Option<u16>,
}

/// An invader's shot, which flies straight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Torpedo {
    /// Where it is in the galaxy.
    pub position: Vector,
    /// Its motion in a tick.
    pub velocity: Vector,
    /// Ticks until it burns out.
    pub life: u16,
    /// Who is blamed if it destroys the ship.
    pub shooter: Kind,
}

impl Enemy {
    /// Ticks that a lance is charged for, along a line that the player is shown.
    pub const CHARGE: u16 = 75;
    /// The length of a lance.
    pub const LANCE_REACH: i32 = 520 * PIXEL;
    /// Ticks of towing after which a snatcher is gone, with its pod.
    pub const GETAWAY: u16 = 360;
    /// Ticks for which a lancer stays in view after its shot.
    const EXPOSED: u16 = 50;

    pub(crate) fn new(id: u16, kind: Kind, wave: u16, position: Vector, ahead: Vector) -> Self {
        let (hull, facing) = (kind.hull(wave), ahead.resized(FACING));
        Self { id, kind, position: position.wrapped(), facing, hull, age: 0, towing: None }
    }

    /// Ticks until it next uses its weapon, which it does at 0.
    pub(crate) fn countdown(&self) -> Option<u16> {
        let period = self.kind.traits().period;
        Some(period - (self.age.checked_rem(period.into())? as u16) - 1)
    }

    /// The ticks until its lance strikes, while it charges.
    pub fn charging(&self) -> Option<u16> {
        let has_lance = matches!(self.kind, Kind::Lancer | Kind::Dreadnought);
        self.countdown().filter(|&ticks| has_lance && ticks <= Self::CHARGE)
    }

    /// Whether it can be neither shot nor rammed.
    pub fn is_cloaked(&self) -> bool {
        let period = u32::from(Kind::Lancer.traits().period);
        self.kind == Kind::Lancer
            && self.charging().is_none()
            && (self.age < period || self.age % period >= Self::EXPOSED.into())
    }

    /// A vector of one pixel along its nose.
    pub(crate) fn ahead(&self) -> Vector {
        self.facing.resized(PIXEL)
    }

    /// Whether its armour stops a shot from this offset: within 60 degrees of its nose.
    pub(crate) fn deflects(&self, from: Vector) -> bool {
        self.kind.is_armoured() && 2 * from.along(self.ahead()) > from.length()
    }

    pub(crate) fn face(&mut self, target: Vector) {
        self.facing = target.resized(FACING);
    }

    /// Flies for a tick towards the offset `target`, at `percent` of its pace.
    pub(crate) fn fly(&mut self, target: Vector, percent: i32) {
        let Traits { pace, turn, standoff, .. } = self.kind.traits();
        let right = self.facing.turned_right();
        let side = if target.dot(right) < 0 { -turn } else { turn };
        self.face(
            self.facing
                + right.scaled(side * if self.kind.is_armoured() { 100 } else { percent }, 25_600),
        );
        let way = match target.length() / PIXEL - standoff {
            _ if standoff == 0 => self.facing,
            15.. => target,
            ..-15 => -target,
            _ if self.id.is_multiple_of(2) => target.turned_right(),
            _ => -target.turned_right(),
        };
        let step = way.resized(PIXEL * pace * percent / 10_000);
        self.position = (self.position + step).wrapped();
    }

    pub(crate) fn is_sound(&self) -> bool {
        self.position.is_in_galaxy()
            && self.facing.is_within(Vector::new(FACING, FACING).scaled(2, 1))
    }
}

impl Torpedo {
    pub(crate) const PACE: i32 = 2 * PIXEL;
    const LIFE: u16 = 200;

    pub(crate) fn new(enemy: &Enemy, way: Vector) -> Self {
        let (position, velocity) = (enemy.position, way.resized(Self::PACE));
        Self { position, velocity, life: Self::LIFE, shooter: enemy.kind }
    }

    pub(crate) fn is_sound(&self) -> bool {
        let fastest = Vector::new(Self::PACE, Self::PACE).scaled(2, 1);
        self.position.is_in_galaxy() && self.velocity.is_within(fastest)
    }
}
