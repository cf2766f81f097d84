//! What the ships and the invaders do to each other, and the ships for each other.

use super::{Cue, Game, Pilot, confined};
use crate::rescue::{self, Attack, Enemy, Kind, Ship};
use crate::trek::{PIXEL, Vector};
use crate::{Input, SeatId};

/// What armour is worth that is broken while it hunts a friend, in times its points.
const TEAMWORK: u32 = 3;
const SHOCK_DAMAGE: u16 = 5;
// In ticks.
const GRACE: u8 = 60;
/// From being fetched to flying again.
const REFIT: u16 = 40;
/// The same after the whole fleet was lost.
const REGROUP: u16 = 150;

impl Game {
    /// How far the shock wave of a fetched pod reaches.
    pub const SHOCK_WAVE: i32 = 240 * PIXEL;

    /// Lets the last tick's hits land. A raised shield takes those on the friends that it covers.
    pub(super) fn land_hits(&mut self, inputs: &[Input], cue: &mut dyn FnMut(Cue)) {
        for index in 0..self.pilots.len() {
            let Pilot { seat, ship, .. } = self.pilots[index];
            if self.team.take_damage(seat, inputs).is_none() {
                continue;
            }
            let covers = |it: &&mut Pilot| {
                let is_friend = it.seat != seat && !self.team.is_away(it.seat);
                is_friend && it.ship.shield > 0 && it.covers(ship.position)
            };
            if let Some(friend) = self.pilots.iter_mut().find(covers) {
                friend.ship.shield -= 1;
                self.team.count(friend.seat, |deeds| &mut deeds.assists);
                cue(Cue::Covered(friend.seat, seat));
                continue;
            }
            let pilot = &mut self.pilots[index];
            let hit = if pilot.ship.take_hit() { rescue::Cue::Absorbed } else { rescue::Cue::Hurt };
            cue(Cue::Battle(Some(seat), hit));
            if pilot.is_pod() {
                (pilot.down, pilot.beam) = (self.wave.adrift(), None);
                self.team.count(seat, |deeds| &mut deeds.downs);
                cue(Cue::Lost(seat));
            }
        }
    }

    pub(super) fn fly_ships(&mut self, inputs: &[Input], cue: &mut dyn FnMut(Cue)) {
        for index in 0..self.pilots.len() {
            let pilot = &mut self.pilots[index];
            let (seat, wants_shot) = (pilot.seat, pilot.steer(inputs));
            let own_cue = &mut |event| cue(Cue::Battle(Some(seat), event));
            if pilot.fly() {
                own_cue(rescue::Cue::Recharged);
            }
            if !pilot.is_pod() {
                self.team.tire(seat);
            }
            if wants_shot && pilot.ship.reload == 0 && !self.team.is_away(seat) {
                self.turn_armour();
                let pilot = &mut self.pilots[index];
                pilot.beam = Some(pilot.ship.shoot(&mut self.enemies, own_cue));
                self.clear_wrecks(seat, own_cue);
            }
        }
    }

    /// Armour faces its quarry at once, unless its lance is aimed. A ship that is left alone can
    /// outfly it, as in RESCUE.
    fn turn_armour(&mut self) {
        if self.fighting().nth(1).is_none() {
            return;
        }
        for index in 0..self.enemies.len() {
            let enemy = &self.enemies[index];
            if enemy.kind.is_armoured()
                && enemy.charging().is_none()
                && let Some(way) = self.quarry(enemy).map(|it| it.ship.position - enemy.position)
                && way != Vector::default()
            {
                self.enemies[index].face(way);
            }
        }
    }

    fn clear_wrecks(&mut self, shooter: SeatId, cue: &mut dyn FnMut(rescue::Cue)) {
        while let Some(index) = self.enemies.iter().position(|enemy| enemy.hull == 0) {
            let enemy = self.enemies.remove(index);
            let mut points = enemy.kind.traits().points;
            self.team.count(shooter, |deeds| &mut deeds.kills);
            if enemy.kind.is_armoured() && self.quarry(&enemy).is_some_and(|it| it.seat != shooter)
            {
                self.team.count(shooter, |deeds| &mut deeds.assists);
                points *= TEAMWORK;
            }
            cue(rescue::Cue::Killed(enemy.kind, enemy.position, self.earn(points)));
        }
    }

    pub(super) fn tend_lost_ships(&mut self, cue: &mut dyn FnMut(Cue)) {
        let is_wiped_out =
            self.fighting().next().is_none() && self.pilots.iter().all(|it| !it.is_fetched());
        if is_wiped_out {
            self.lose_life(cue);
        }
        for index in 0..self.pilots.len() {
            let pod = &self.pilots[index];
            if !pod.is_pod() {
                continue;
            }
            let was_fetched = pod.is_fetched();
            let friend = self.fighting().find(|it| it.covers(pod.ship.position)).map(|it| it.seat);
            let pod = &mut self.pilots[index];
            (pod.down, pod.towed) =
                (pod.down.saturating_sub(1), pod.towed.saturating_add(friend.is_some().into()));
            let friend = friend.filter(|_| pod.is_fetched());
            if was_fetched {
                if pod.down == 0 {
                    pod.launch();
                }
            } else if friend.is_some() || is_wiped_out || pod.down == 0 {
                (pod.down, pod.towed) = (if is_wiped_out { REGROUP } else { REFIT }, Pilot::TOWING);
                if let Some(friend) = friend {
                    self.team.count(friend, |deeds| &mut deeds.rescues);
                    cue(Cue::Fetched(pod.seat));
                    self.send_shock_wave(index, friend, cue);
                } else if !is_wiped_out {
                    self.lose_life(cue);
                }
            }
        }
    }

    /// Clears the sky around the pod at `index`, which `friend` has fetched.
    fn send_shock_wave(&mut self, index: usize, friend: SeatId, cue: &mut dyn FnMut(Cue)) {
        let centre = self.pilots[index].ship.position;
        let is_near = |place: Vector| (place - centre).is_shorter_than(Self::SHOCK_WAVE);
        self.torpedoes.retain(|torpedo| !is_near(torpedo.position));
        for enemy in self.enemies.iter_mut().filter(|enemy| is_near(enemy.position)) {
            enemy.hull = enemy.hull.saturating_sub(SHOCK_DAMAGE);
        }
        self.clear_wrecks(friend, &mut |event| cue(Cue::Battle(Some(friend), event)));
    }

    /// The cadets go with it.
    fn lose_life(&mut self, cue: &mut dyn FnMut(Cue)) {
        (self.team.lives, self.cadets) = (self.team.lives.saturating_sub(1), 0);
        cue(Cue::LifeLost);
    }

    /// Strikes the first ship that `is_hit` and can be, or with `all` each, and tells whether there
    /// was one.
    fn strike(&mut self, all: bool, is_hit: impl Fn(&Ship) -> bool) -> bool {
        let mut has_struck = false;
        for pilot in &mut self.pilots {
            let is_open = !pilot.is_pod() && pilot.ship.grace == 0 && (all || !has_struck);
            if is_open && is_hit(&pilot.ship) && !self.team.is_away(pilot.seat) {
                (pilot.ship.grace, has_struck) = (GRACE, true);
                self.team.strike(pilot.seat, 1);
            }
        }
        has_struck
    }

    pub(super) fn move_enemies(&mut self, cue: &mut dyn FnMut(Cue)) {
        let cue = &mut |event| cue(Cue::Battle(None, event));
        self.turn_armour();
        let mut index = 0;
        while let Some(mut enemy) = self.enemies.get(index).copied() {
            if self.move_enemy(&mut enemy, cue) {
                self.enemies[index] = enemy;
                index += 1;
            } else {
                self.enemies.remove(index);
            }
        }
        self.arrivals.iter_mut().for_each(|enemy| enemy.age = enemy.age.saturating_add(1));
        let arrived = self.arrivals.extract_if(.., |enemy| enemy.age >= Self::ARRIVAL);
        self.enemies.extend(arrived.map(|enemy| Enemy { age: 0, ..enemy }));
    }

    /// Tells whether it is still there.
    fn move_enemy(&mut self, enemy: &mut Enemy, cue: &mut dyn FnMut(rescue::Cue)) -> bool {
        let Some(&Pilot { ship, seat, .. }) = self.quarry(enemy) else { return true };
        enemy.age = enemy.age.saturating_add(1);
        if enemy.kind == Kind::Snatcher {
            if !enemy.snatch(&ship, self.wave.haste(), &mut self.pods, cue) {
                return false;
            }
            self.pods.iter_mut().for_each(|pod| pod.position = confined(pod.position, 0));
        } else {
            match enemy.attack(&ship, self.wave.haste(), &mut self.torpedoes, cue) {
                Some(Attack::Lance) => _ = self.strike(true, |ship| enemy.lance_hits(ship)),
                Some(Attack::Rammers(both)) => {
                    for (next, (place, way)) in (1..).zip(both) {
                        let rammer = self.invader(
                            Kind::Rammer,
                            seat.index() + next,
                            confined(place, 0),
                            way,
                        );
                        self.enemies.extend(rammer);
                    }
                }
                None => {}
            }
        }
        enemy.position = confined(enemy.position, 10);
        let reach = enemy.kind.radius() + Ship::RADIUS;
        let touches = |ship: &Ship| (enemy.position - ship.position).is_shorter_than(reach);
        let is_frail = !enemy.kind.is_boss() && !enemy.kind.is_armoured();
        let is_broken = !enemy.is_cloaked() && self.strike(false, touches) && is_frail;
        if is_broken {
            cue(rescue::Cue::Killed(enemy.kind, enemy.position, 0));
        }
        !is_broken
    }

    pub(super) fn move_torpedoes(&mut self) {
        let mut torpedoes = std::mem::take(&mut self.torpedoes);
        torpedoes.retain_mut(|torpedo| {
            torpedo.fly();
            let is_inside = confined(torpedo.position, 0) == torpedo.position;
            is_inside && torpedo.life > 0 && !self.strike(false, |ship| torpedo.hits(ship))
        });
        self.torpedoes = torpedoes;
    }
}
