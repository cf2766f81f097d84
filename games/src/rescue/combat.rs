//! What the ship and the invaders do to each other, and to the pods.

use super::{Attack, Cue, Enemy, Game, Kind, Ship};
use crate::trek::{PIXEL, Vector};

/// A mine goes off when the ship is this near.
const MINE_TRIGGER: i32 = 32 * PIXEL;
const MINE_DAMAGE: u16 = 4;

impl Game {
    /// The radius within which a mine does damage.
    pub const MINE_BLAST: i32 = 58 * PIXEL;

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
            } else if !enemy.snatch(&self.ship, self.wave.haste(), &mut self.pods, cue) {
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

    fn attack(&mut self, enemy: &mut Enemy, cue: &mut dyn FnMut(Cue)) {
        match enemy.attack(&self.ship, self.wave.haste(), &mut self.torpedoes, cue) {
            Some(Attack::Lance) if enemy.lance_hits(&self.ship) => self.hurt(enemy.kind, cue),
            Some(Attack::Rammers(both)) => {
                both.into_iter().for_each(|(place, way)| self.summon(Kind::Rammer, place, way));
            }
            _ => {}
        }
    }

    pub(super) fn move_torpedoes(&mut self, cue: &mut dyn FnMut(Cue)) {
        let mut torpedoes = std::mem::take(&mut self.torpedoes);
        torpedoes.retain_mut(|torpedo| {
            torpedo.fly();
            let hits = torpedo.hits(&self.ship);
            if hits {
                self.hurt(torpedo.shooter, cue);
            }
            !hits && torpedo.life > 0
        });
        self.torpedoes = torpedoes;
    }
}
