//! One player's ship, or the pod that is left of it.

use serde::{Deserialize, Serialize};

use super::confined;
use crate::rescue::{Beam, Power, Ship, Upgrade};
use crate::trek::{Helm, PIXEL, SCREEN, Vector};
use crate::{Input, Key, SeatId};

const START_HULL: u8 = 3;
/// In hundredths of a pixel in a tick.
const POD_PACE: i32 = 80;
const EDGE_MARGIN: i32 = 16;
/// Ticks in which nothing can hit a ship that has just come back.
const LAUNCH_GRACE: u8 = 120;

/// A player in the arena.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pilot {
    /// Whose it is.
    pub seat: SeatId,
    /// With no hull it is a pod. Its power follows the keys: see [`Self::SHIELD_KEY`].
    pub ship: Ship,
    pub(super) helm: Helm,
    /// The last shot, while it shows.
    pub beam: Option<Beam>,
    /// For a pod: the ticks until it is a ship again.
    pub down: u16,
    /// For a pod: the ticks that friends have covered it for. See [`Self::TOWING`].
    pub towed: u8,
}

impl Pilot {
    /// While it is held, the power goes to the shield. While the guns fire they have it, and the
    /// engines have it otherwise.
    pub const SHIELD_KEY: Key = Key::Blast;
    /// Within this, a powered shield takes the hits on a friend.
    pub const COVER: i32 = 90 * PIXEL;
    /// The ticks for which a shield must cover a pod, to fetch it.
    pub const TOWING: u8 = 40;

    /// A latecomer gets the upgrades of a `veteran`.
    pub(super) fn new(seat: SeatId, veteran: Option<&Self>) -> Self {
        let crews = veteran.map(|it| it.ship.crews).unwrap_or_default();
        let ship = Ship { hull: START_HULL, crews, power: Power::Engines, ..Ship::new() };
        Self { seat, ship, helm: Helm::default(), beam: None, down: 0, towed: 0 }
    }

    /// Whether the ship is lost.
    pub fn is_pod(&self) -> bool {
        self.ship.hull == 0
    }

    /// Whether its pod is about to be a ship again: a friend has fetched it, or it has cost a life.
    pub fn is_fetched(&self) -> bool {
        self.towed >= Self::TOWING
    }

    /// Whether its shield is raised, and reaches `place`.
    pub fn covers(&self, place: Vector) -> bool {
        self.ship.power == Power::Shield
            && (place - self.ship.position).is_shorter_than(Self::COVER)
    }

    /// Takes the seat's keys, and tells whether they ask for a shot.
    pub(super) fn steer(&mut self, inputs: &[Input]) -> bool {
        let own = inputs.iter().filter(|input| input.seat == self.seat);
        let own: Vec<_> = own.map(|&input| Input { seat: SeatId::FIRST, ..input }).collect();
        let (pressed, heading) = self.helm.read(&own);
        let is_down = |key| self.helm.held.contains(&key) || pressed.contains(&key);
        self.ship.heading = heading.unwrap_or(self.ship.heading);
        self.ship.power = match () {
            () if self.is_pod() => Power::Engines,
            () if is_down(Self::SHIELD_KEY) => Power::Shield,
            () if is_down(Key::Fire) || self.ship.reload > 0 => Power::Guns,
            () => Power::Engines,
        };
        is_down(Key::Fire) && self.ship.power == Power::Guns
    }

    /// Flies for a tick, and tells whether the shield has gained a layer.
    pub(super) fn fly(&mut self) -> bool {
        let aged = self.beam.map(|beam| Beam { age: beam.age + 1, ..beam });
        self.beam = aged.filter(|beam| beam.age < Beam::LIFE_TICKS);
        let drifted = self.ship.position + self.ship.heading.vector().scaled(POD_PACE, 100);
        let is_charged = self.ship.cruise();
        let place = if self.is_pod() { drifted } else { self.ship.position };
        self.ship.position = confined(place, EDGE_MARGIN);
        is_charged
    }

    /// A post that is full gives repairs instead.
    pub(super) fn upgrade(&mut self, upgrade: Upgrade) {
        self.ship.install(if self.ship.can_use(upgrade) { upgrade } else { Upgrade::Repairs });
    }

    /// Makes a ship of a pod.
    pub(super) fn launch(&mut self) {
        (self.ship.hull, self.ship.grace) = (START_HULL, LAUNCH_GRACE);
        (self.down, self.towed) = (0, 0);
    }

    pub(super) fn is_sound(&self) -> bool {
        self.ship.is_sound()
            && self.helm.is_sound()
            && self.beam.iter().all(|it| it.age < Beam::LIFE_TICKS && it.tip.is_within(SCREEN))
    }
}
