//! What one ship's guns and one invader do in a tick. FLEET plays by these frozen rules too.

use super::rules::MAX_TORPEDOES;
use super::{Beam, Cue, Enemy, Kind, Pod, Power, Ship, Torpedo};
use crate::trek::{Heading, PIXEL, Vector};

/// A shot bends to a target that is this many times further ahead than aside: 27 degrees.
const LOCK_SLOPE: i32 = 2;
const BEAM_HALF_WIDTH: i32 = 5 * PIXEL;
const LANCE_HALF_WIDTH: i32 = 6 * PIXEL;
const TOWING_PERCENT: i32 = 70;

/// A use of a weapon whose effect is for the game to work out.
pub(crate) enum Attack {
    /// See [`Enemy::lance_hits`].
    Lance,
    /// Rammers, each with its place and the way that it faces.
    Rammers([(Vector, Vector); 2]),
}

/// Whether a line along `way`, one pixel long, passes within `width` of `offset` before `reach`.
fn touches(way: Vector, reach: i32, width: i32, offset: Vector) -> bool {
    (0..=reach).contains(&offset.along(way)) && offset.along(way.turned_right()).abs() <= width
}

impl Ship {
    pub(crate) fn shoot(&mut self, enemies: &mut [Enemy], cue: &mut dyn FnMut(Cue)) -> Beam {
        let (ship, ahead) = (*self, self.heading.vector());
        let mut targets: Vec<(usize, Vector)> = (enemies.iter().enumerate())
            .map(|(index, enemy)| (index, ship.position.offset_to(enemy.position)))
            .filter(|&(index, offset)| {
                let enemy = &enemies[index];
                !enemy.is_cloaked() && offset.is_shorter_than(ship.reach() + enemy.kind.radius())
            })
            .collect();
        targets.sort_by_key(|(_, offset)| offset.dot(*offset));
        let is_ahead =
            |o: &Vector| o.along(ahead) > LOCK_SLOPE * o.along(ahead.turned_right()).abs();
        let way =
            targets.iter().map(|it| it.1).find(is_ahead).map_or(ahead, |it| it.resized(PIXEL));
        let mut length = ship.reach();
        for (index, offset) in targets {
            let enemy = &mut enemies[index];
            if !touches(way, i32::MAX, enemy.kind.radius() + BEAM_HALF_WIDTH, offset) {
                continue;
            }
            let is_deflected = enemy.deflects(-offset);
            if is_deflected {
                cue(Cue::Deflected(enemy.position - way.scaled(enemy.kind.radius(), PIXEL)));
            } else {
                enemy.hull = enemy.hull.saturating_sub(1);
                cue(Cue::Hit(enemy.id));
            }
            if is_deflected || ship.power != Power::Guns {
                length = (offset.along(way) - enemy.kind.radius()).max(0);
                break;
            }
        }
        self.reload = ship.reload_ticks();
        cue(Cue::Fired);
        Beam { tip: way.scaled(length, PIXEL), age: 0 }
    }
}

impl Enemy {
    /// Plays a snatcher's tick, and tells whether it is still there. With no pod to take, it rams.
    pub(crate) fn snatch(
        &mut self,
        ship: &Ship,
        haste: i32,
        pods: &mut Vec<Pod>,
        cue: &mut dyn FnMut(Cue),
    ) -> bool {
        let to_ship = -ship.position.offset_to(self.position);
        let own = pods.iter().position(|pod| pod.captor == Some(self.id));
        self.towing = own.map(|_| self.towing.map_or(0, |ticks| ticks.saturating_add(1)));
        if let Some(own) = own {
            if self.towing >= Some(Enemy::GETAWAY) {
                cue(Cue::PodLost(pods.remove(own).position));
                return false;
            }
            self.fly(-to_ship, TOWING_PERCENT);
            pods[own].position = (self.position - self.ahead().scaled(22, 1)).wrapped();
            return true;
        }
        let free = pods.iter_mut().filter(|pod| pod.captor.is_none());
        let offsets = free.map(|pod| (self.position.offset_to(pod.position), pod));
        match offsets.min_by_key(|(offset, _)| offset.dot(*offset)) {
            Some((offset, pod)) if offset.is_shorter_than(26 * PIXEL) => {
                pod.captor = Some(self.id);
                cue(Cue::Snatched);
            }
            nearest => self.fly(nearest.map_or(to_ship, |it| it.0), haste),
        }
        true
    }

    /// Plays the tick of any other kind.
    pub(crate) fn attack(
        &mut self,
        ship: &Ship,
        haste: i32,
        torpedoes: &mut Vec<Torpedo>,
        cue: &mut dyn FnMut(Cue),
    ) -> Option<Attack> {
        let (to_ship, drift) = (-ship.position.offset_to(self.position), ship.velocity());
        match self.charging() {
            Some(Self::CHARGE) => {
                if self.kind == Kind::Lancer {
                    self.face(to_ship + drift.scaled(Self::CHARGE.into(), 1));
                }
                cue(Cue::Charging);
            }
            Some(_) => {}
            None => self.fly(to_ship, haste),
        }
        if self.countdown() != Some(0) {
            return None;
        }
        match self.kind {
            Kind::Gunship => {
                let lead = drift.scaled(to_ship.length(), 2 * Torpedo::PACE);
                torpedoes.push(Torpedo::new(self, to_ship + lead));
            }
            Kind::Carrier
                if (self.age / u32::from(Kind::Carrier.traits().period)).is_multiple_of(2) =>
            {
                torpedoes.extend(Heading::ALL.map(|way| Torpedo::new(self, way.vector())));
            }
            Kind::Carrier => {
                let sides = [self.facing.turned_right(), -self.facing.turned_right()];
                return Some(Attack::Rammers(
                    sides.map(|side| (self.position + side.resized(40 * PIXEL), side)),
                ));
            }
            _ => {
                cue(Cue::Lanced(self.position, self.ahead()));
                return Some(Attack::Lance);
            }
        }
        torpedoes.truncate(MAX_TORPEDOES);
        cue(Cue::Launched);
        None
    }

    pub(crate) fn lance_hits(&self, ship: &Ship) -> bool {
        let to_ship = -ship.position.offset_to(self.position);
        touches(self.ahead(), Self::LANCE_REACH, LANCE_HALF_WIDTH + Ship::RADIUS, to_ship)
    }
}

impl Torpedo {
    pub(crate) fn fly(&mut self) {
        self.position = (self.position + self.velocity).wrapped();
        self.life = self.life.saturating_sub(1);
    }

    pub(crate) fn hits(&self, ship: &Ship) -> bool {
        ship.position.offset_to(self.position).is_shorter_than(Ship::RADIUS + 3 * PIXEL)
    }
}
