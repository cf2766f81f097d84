//! A wave: which squads come, how many, and how fast. Each ship adds its share of them.

use serde::{Deserialize, Serialize};

use super::{ARENA, confined};
use crate::Dice;
use crate::rescue::Kind;
use crate::trek::{PIXEL, Vector};

const BOSS_EVERY: u16 = 4;
/// The kinds that come in squads, each with its first wave.
const DEBUTS: [(Kind, u16); 5] = [
    (Kind::Rammer, 1),
    (Kind::Bulwark, 2),
    (Kind::Gunship, 3),
    (Kind::Snatcher, 5),
    (Kind::Lancer, 6),
];
const ABREAST: i32 = 36 * PIXEL;
// In ticks of one wave. These see to it that no run lasts for ever.
/// From then on the invaders get faster by the second.
const OVERTIME: u32 = 50 * 60;
/// From then on the squads have no end.
const OVERRUN: u32 = 100 * 60;

/// How far the current wave has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Wave {
    /// From 1. It is 0 before the first tick, which brings the players.
    pub number: u16,
    /// The ships that it is meant for: those that it began with, less any that have left or are away.
    pub ships: u8,
    /// Ticks since it began.
    pub ticks: u32,
    /// The squads that have come.
    pub squads: u16,
    /// Ticks until the next one.
    pub lull: u16,
}

impl Wave {
    /// The boss that leads this wave, if it has one.
    pub fn boss(&self) -> Option<Kind> {
        let boss = [Kind::Dreadnought, Kind::Carrier][usize::from(self.number / BOSS_EVERY % 2)];
        self.number.is_multiple_of(BOSS_EVERY).then_some(boss)
    }

    /// The kind that the fleet first meets in this wave.
    pub fn debut(&self) -> Option<Kind> {
        self.boss().or(DEBUTS.iter().find(|it| it.1 == self.number).map(|it| it.0))
    }

    /// The hull that a `kind` arrives with.
    pub fn hull(&self, kind: Kind) -> u16 {
        kind.hull(self.number) * if kind.is_boss() { self.fleet() } else { 1 }
    }

    /// The ticks that a pod waits for a friend.
    pub fn adrift(&self) -> u16 {
        (16 - self.number.min(13)) * 60
    }

    fn fleet(&self) -> u16 {
        self.ships.clamp(1, 8).into()
    }

    pub(super) fn has_squads_left(&self) -> bool {
        let each = if self.boss().is_some() { 1 + self.number / 4 } else { 3 + self.number / 2 };
        self.squads < each.min(12) * self.fleet()
    }

    pub(super) fn is_overrun(&self) -> bool {
        self.ticks > OVERRUN
    }

    /// Ticks from one squad to the next.
    pub(super) fn interval(&self) -> u16 {
        (400 - 26 * self.number.min(13)) / self.fleet()
    }

    /// Whether a cadet's pod comes with the next squad. Three do, however large the fleet.
    pub(super) fn brings_cadet(&self) -> bool {
        self.squads.is_multiple_of(self.fleet()) && self.squads / self.fleet() < 3
    }

    /// The invaders' pace, in percent.
    pub(super) fn haste(&self) -> i32 {
        let overtime = self.ticks.saturating_sub(OVERTIME) / 30;
        (90 + 12 * u32::from(self.number) + overtime).min(600) as i32
    }

    /// The kind of the next squad, and where each of it arrives: side by side at an edge.
    pub(super) fn squad(&self, dice: &mut Dice) -> (Kind, Vec<Vector>) {
        let known = DEBUTS.iter().filter(|it| it.1 <= self.number).map(|it| it.0);
        let any = dice.pick(&known.chain([Kind::Rammer, Kind::Bulwark]).collect::<Vec<_>>());
        let kind = match self.squads {
            _ if self.number == 1 => Kind::Rammer,
            0 => self.debut().unwrap_or(any),
            _ => any,
        };
        let count = match kind {
            Kind::Rammer => 8.min(2 + self.number / 2),
            _ if kind.is_boss() => 1,
            _ => 4.min(1 + self.number / 4),
        };
        let Vector { x, y } = anywhere(dice);
        let (lead, step) = dice.pick(&[
            (Vector::new(x, 0), Vector::new(ABREAST, 0)),
            (Vector::new(x, ARENA.y), Vector::new(ABREAST, 0)),
            (Vector::new(0, y), Vector::new(0, ABREAST)),
            (Vector::new(ARENA.x, y), Vector::new(0, ABREAST)),
        ]);
        let place = |index| confined(lead + step.scaled(2 * index + 1 - i32::from(count), 2), 16);
        (kind, (0..count.into()).map(place).collect())
    }
}

/// A place that is well clear of the edges.
pub(super) fn anywhere(dice: &mut Dice) -> Vector {
    const MARGIN: i32 = 100 * PIXEL;
    let [x, y] =
        [ARENA.x, ARENA.y].map(|side| MARGIN + dice.roll((side - 2 * MARGIN) as u32) as i32);
    Vector::new(x, y)
}
