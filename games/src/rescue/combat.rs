//! What the ship and the invaders do to each other, and to the pods.

use super::rules::MAX_TORPEDOES;
use super::{Beam, Cue, Enemy, Game, Kind, Power, Ship, Torpedo};
use crate::trek::{Heading, PIXEL, Vector};

/// A shot bends to a target that is this many times further ahead than aside: 27 degrees.
const LOCK_SLOPE: i32 = 2;
const BEAM_HALF_WIDTH: i32 = 5 * PIXEL;
const LANCE_HALF_WIDTH: i32 = 6 * PIXEL;
/// A mine goes off when the ship is this near.
const MINE_TRIGGER: i32 = 32 * PIXEL;
const MINE_DAMAGE: u16 = 4;
const TOWING_PERCENT: i32 = 70;

/// Whether a line along `way`, one pixel long, passes within `width` of `offset` before `reach`.
fn touches(way: Vector, reach: i32, width: i32, offset: Vector) -> bool {
    (0..=reach).contains(&offset.along(way)) && offset.along(way.turned_right()).abs() <= width
}

impl Game {
    /// The radius within which a mine does damage.
    pub const MINE_BLAST: i32 = 58 * PIXEL;

    pub(super) fn fire(&mut self, cue: &mut dyn FnMut(Cue)) {
        let (ship, ahead) = (self.ship, self.ship.heading.vector());
        let mut targets: Vec<(usize, Vector)> = (self.enemies.iter().enumerate())
            .map(|(index, enemy)| (index, self.offset(enemy.position)))
            .filter(|&(index, offset)| {
                let enemy = &self.enemies[index];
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
            let enemy = &mut self.enemies[index];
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
        self.ship.reload = ship.reload_ticks();
        self.beam = Some(Beam { tip: way.scaled(length, PIXEL), age: 0 });
        cue(Cue::Fired);
    }

    /// Scores the enemies that have no hull left. A mine takes its neighbours along.
    pub(super) fn clear_wrecks(&mut self, cue: &mut dyn FnMut(Cue)) {
        while let Some(index) = self.enemies.iter().position(|enemy| enemy.hull == 0) {
            let Enemy { kind, position, .. } = self.enemies.remove(index);
            self.tally.kills = self.tally.kills.saturating_add(1);
            self.tally.bosses = self.tally.bosses.saturating_add(kind.is_boss().into());
            cue(Cue::Killed(kind, position, self.earn(kind.traits().points)));
            if kind == Kind::Mine {
                self.blow_up(position, cue);
            }
        }
        for pod in &mut self.pods {
            let is_free = |id: &mut u16| self.enemies.iter().all(|enemy| enemy.id != *id);
            let is_freed = pod.captor.take_if(is_free).is_some();
            self.tally.freed = self.tally.freed.saturating_add(is_freed.into());
        }
    }

    fn blow_up(&mut self, mine: Vector, cue: &mut dyn FnMut(Cue)) {
        for enemy in self.enemies.iter_mut().filter(|enemy| enemy.hull > 0) {
            let reach = Self::MINE_BLAST + enemy.kind.radius();
            if mine.offset_to(enemy.position).is_shorter_than(reach) {
                enemy.hull = enemy.hull.saturating_sub(MINE_DAMAGE);
                let is_victim = enemy.hull == 0 && enemy.kind != Kind::Mine;
                self.tally.mined = self.tally.mined.saturating_add(is_victim.into());
            }
        }
        if self.offset(mine).is_shorter_than(Self::MINE_BLAST) {
            self.hurt(Kind::Mine, cue);
        }
    }

    fn hurt(&mut self, by: Kind, cue: &mut dyn FnMut(Cue)) {
        if self.ship.grace > 0 {
            return;
        }
        if self.ship.take_hit() {
            return cue(Cue::Absorbed);
        }
        self.tally.damage = self.tally.damage.saturating_add(1);
        self.killer = Some(by).filter(|_| self.ship.hull == 0);
        cue(Cue::Hurt);
    }

    pub(super) fn move_enemies(&mut self, cue: &mut dyn FnMut(Cue)) {
        // Those that a carrier launches now move from the next tick on.
        for mut enemy in std::mem::take(&mut self.enemies) {
            enemy.age = enemy.age.saturating_add(1);
            if enemy.kind != Kind::Snatcher {
                self.attack(&mut enemy, cue);
            } else if !self.snatch(&mut enemy, cue) {
                continue;
            }
            if !self.collides(&mut enemy, cue) {
                self.admit(enemy);
            }
        }
    }

    /// Tells whether the enemy has broken on the ship.
    fn collides(&mut self, enemy: &mut Enemy, cue: &mut dyn FnMut(Cue)) -> bool {
        let offset = self.offset(enemy.position);
        if enemy.kind == Kind::Mine && offset.is_shorter_than(MINE_TRIGGER) {
            enemy.hull = 0;
        }
        let is_solid = enemy.hull > 0 && !enemy.is_cloaked() && self.ship.grace == 0;
        if !is_solid || !offset.is_shorter_than(enemy.kind.radius() + Ship::RADIUS) {
            return false;
        }
        self.hurt(enemy.kind, cue);
        if !enemy.kind.is_boss() {
            cue(Cue::Killed(enemy.kind, enemy.position, 0));
        }
        !enemy.kind.is_boss()
    }

    /// Tells whether the snatcher is still there. With no pod to take, it rams.
    fn snatch(&mut self, enemy: &mut Enemy, cue: &mut dyn FnMut(Cue)) -> bool {
        let (to_ship, haste) = (-self.offset(enemy.position), self.wave.haste());
        let own = self.pods.iter().position(|pod| pod.captor == Some(enemy.id));
        enemy.towing = own.map(|_| enemy.towing.map_or(0, |ticks| ticks.saturating_add(1)));
        if let Some(own) = own {
            if enemy.towing >= Some(Enemy::GETAWAY) {
                cue(Cue::PodLost(self.pods.remove(own).position));
                return false;
            }
            enemy.fly(-to_ship, TOWING_PERCENT);
            self.pods[own].position = (enemy.position - enemy.ahead().scaled(22, 1)).wrapped();
            return true;
        }
        let free = self.pods.iter_mut().filter(|pod| pod.captor.is_none());
        let offsets = free.map(|pod| (enemy.position.offset_to(pod.position), pod));
        match offsets.min_by_key(|(offset, _)| offset.dot(*offset)) {
            Some((offset, pod)) if offset.is_shorter_than(26 * PIXEL) => {
                pod.captor = Some(enemy.id);
                cue(Cue::Snatched);
            }
            nearest => enemy.fly(nearest.map_or(to_ship, |it| it.0), haste),
        }
        true
    }

    fn attack(&mut self, enemy: &mut Enemy, cue: &mut dyn FnMut(Cue)) {
        let (to_ship, drift) = (-self.offset(enemy.position), self.ship.velocity());
        match enemy.charging() {
            Some(Enemy::CHARGE) => {
                if enemy.kind == Kind::Lancer {
                    enemy.face(to_ship + drift.scaled(Enemy::CHARGE.into(), 1));
                }
                cue(Cue::Charging);
            }
            Some(_) => {}
            None => enemy.fly(to_ship, self.wave.haste()),
        }
        if enemy.countdown() != Some(0) {
            return;
        }
        match enemy.kind {
            Kind::Gunship => {
                let lead = drift.scaled(to_ship.length(), 2 * Torpedo::PACE);
                self.launch(enemy, [to_ship + lead], cue);
            }
            Kind::Carrier
                if (enemy.age / u32::from(Kind::Carrier.traits().period)).is_multiple_of(2) =>
            {
                self.launch(enemy, Heading::ALL.map(Heading::vector), cue);
            }
            Kind::Carrier => {
                for side in [enemy.facing.turned_right(), -enemy.facing.turned_right()] {
                    self.summon(Kind::Rammer, enemy.position + side.resized(40 * PIXEL), side);
                }
            }
            _ => {
                cue(Cue::Lanced(enemy.position, enemy.ahead()));
                let width = LANCE_HALF_WIDTH + Ship::RADIUS;
                if touches(enemy.ahead(), Enemy::LANCE_REACH, width, to_ship) {
                    self.hurt(enemy.kind, cue);
                }
            }
        }
    }

    fn launch(
        &mut self,
        enemy: &Enemy,
        ways: impl IntoIterator<Item = Vector>,
        cue: &mut dyn FnMut(Cue),
    ) {
        self.torpedoes.extend(ways.into_iter().map(|way| Torpedo::new(enemy, way)));
        self.torpedoes.truncate(MAX_TORPEDOES);
        cue(Cue::Launched);
    }

    pub(super) fn move_torpedoes(&mut self, cue: &mut dyn FnMut(Cue)) {
        let mut torpedoes = std::mem::take(&mut self.torpedoes);
        torpedoes.retain_mut(|torpedo| {
            torpedo.position = (torpedo.position + torpedo.velocity).wrapped();
            torpedo.life = torpedo.life.saturating_sub(1);
            let hits = self.offset(torpedo.position).is_shorter_than(Ship::RADIUS + 3 * PIXEL);
            if hits {
                self.hurt(torpedo.shooter, cue);
            }
            !hits && torpedo.life > 0
        });
        self.torpedoes = torpedoes;
    }
}
