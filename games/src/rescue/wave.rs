//! A wave, which is one part of the course: its pods, its mines, its squads and the upgrades after
//! it. Every place is counted from the ship's.

use serde::{Deserialize, Serialize};

use super::{Kind, Ship, Upgrade};
use crate::trek::{PIXEL, Vector};
use crate::{Dice, Luck};

const PODS: usize = 3;
const BOSS_EVERY: u16 = 4;
/// The kinds that come in squads, each with its first wave.
const DEBUTS: [(Kind, u16); 5] = [
    (Kind::Rammer, 1),
    (Kind::Snatcher, 1),
    (Kind::Gunship, 2),
    (Kind::Bulwark, 3),
    (Kind::Lancer, 5),
];
const FIRST_MINES: u16 = 2;
/// How far from the ship a squad arrives, which is just out of view.
const ARRIVAL: i32 = 375 * PIXEL;
const ABREAST: i32 = 36 * PIXEL;
// In ticks of one wave. These see to it that no flight lasts for ever.
/// From then on the invaders get faster by the second.
const OVERTIME: u32 = 50 * 60;
/// From then on the squads have no end.
const OVERRUN: u32 = 150 * 60;

// What a wave's dice are for. A squad's follow these.
const FOR_PODS: u32 = 0;
const FOR_UPGRADES: u32 = 1;
const FOR_SQUADS: u32 = 2;

/// How far the current wave has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Wave {
    /// From 1.
    pub number: u16,
    /// Its part of the course.
    pub seed: Luck,
    /// Ticks since it began.
    pub ticks: u32,
    /// The squads that have come.
    pub squads: u16,
    /// Ticks until the next one.
    pub lull: u16,
    /// Whether it is over, and the next has been asked for.
    pub is_cleared: bool,
}

/// An escape pod with a cadet in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pod {
    /// Where it is in the galaxy.
    pub position: Vector,
    /// Ticks until its beacon fails, and it is lost.
    pub beacon: u16,
    /// The snatcher that has it.
    pub captor: Option<u16>,
}

impl Pod {
    pub(super) const BEACON: u16 = 35 * 60;
}

/// A vector of `length`, in any direction.
fn any_way(dice: &mut Dice, length: i32) -> Vector {
    let [x, y] = [(); 2].map(|()| 2 * dice.roll(1000) as i32 - 999);
    Vector::new(x * PIXEL, y * PIXEL).resized(length)
}

impl Wave {
    pub(super) fn new(number: u16, seed: Luck) -> Self {
        Self { number, seed, ticks: 0, squads: 0, lull: 0, is_cleared: false }
    }

    /// The boss that leads this wave, if it has one.
    pub fn boss(&self) -> Option<Kind> {
        let boss = [Kind::Dreadnought, Kind::Carrier][usize::from(self.number / BOSS_EVERY % 2)];
        self.number.is_multiple_of(BOSS_EVERY).then_some(boss)
    }

    /// The kind that a player first meets in this wave.
    pub fn debut(&self) -> Option<Kind> {
        self.boss().or(DEBUTS.iter().rfind(|it| it.1 == self.number).map(|it| it.0))
    }

    pub(super) fn has_squads_left(&self) -> bool {
        self.squads
            < if self.boss().is_some() { 2 + self.number / 4 } else { 4 + self.number / 2 }.min(14)
    }

    pub(super) fn is_overrun(&self) -> bool {
        self.ticks > OVERRUN
    }

    /// Ticks from one squad to the next.
    pub(super) fn interval(&self) -> u16 {
        270 - 12 * self.number.min(16)
    }

    /// The invaders' pace, in percent.
    pub(super) fn haste(&self) -> i32 {
        let overtime = self.ticks.saturating_sub(OVERTIME) / 30;
        (94 + 6 * u32::from(self.number) + overtime).min(600) as i32
    }

    /// The offset of each pod, and of the mines around it.
    pub(super) fn pods(&self) -> [(Vector, Vec<Vector>); PODS] {
        let mut dice = self.seed.dice_for(FOR_PODS);
        let mines = if self.number < FIRST_MINES { 0 } else { 4.min(1 + self.number / 4) };
        [140, 300, 440].map(|pixels| {
            let pod = any_way(&mut dice, pixels * PIXEL);
            let mines = if pixels < 200 { 0 } else { mines };
            (pod, (0..mines).map(|_| pod + any_way(&mut dice, 46 * PIXEL)).collect())
        })
    }

    /// The kind and the offsets of the next squad.
    pub(super) fn squad(&self) -> (Kind, Vec<Vector>) {
        let mut dice = self.seed.dice_for(FOR_SQUADS + u32::from(self.squads));
        let known = DEBUTS.iter().filter(|it| it.1 <= self.number).map(|it| it.0);
        let any = dice.pick(&known.chain([Kind::Rammer]).collect::<Vec<_>>());
        let kind = match self.squads {
            0 => self.boss().unwrap_or(Kind::Rammer),
            1 => self.debut().filter(|kind| !kind.is_boss()).unwrap_or(any),
            _ => any,
        };
        let count = match kind {
            Kind::Rammer => 10.min(2 + self.number.div_ceil(2)),
            _ if kind.is_boss() => 1,
            _ => 5.min(1 + self.number / 3),
        };
        // The very first comes head on, with one of it in the line of fire.
        let lead = match (self.number, self.squads) {
            (1, 0) => Vector::new(ABREAST / 2, -4 * ARRIVAL / 3),
            _ => any_way(&mut dice, ARRIVAL),
        };
        let count = i32::from(count);
        let abreast =
            |place| lead + lead.turned_right().resized((2 * place + 1 - count) * ABREAST / 2);
        (kind, (0..count).map(abreast).collect())
    }

    /// Up to three that `ship` can use. Two ships get them in the same order.
    pub(super) fn upgrades(&self, ship: &Ship) -> impl Iterator<Item = Upgrade> {
        let (mut dice, mut all) = (self.seed.dice_for(FOR_UPGRADES), Upgrade::ALL.to_vec());
        std::iter::from_fn(move || dice.draw(&mut all)).filter(|&it| ship.can_use(it)).take(3)
    }
}
