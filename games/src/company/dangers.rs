//! What harms the dreamers: enemies, shots, spikes and stalkers. And how the fallen get up again.

use super::{Cue, Dreamer, Fall, Game, with_player_on};
use crate::descent::{self, Spikes, Stalker};
use crate::nightmare::{self, Place, Shooter, Tile};
use crate::{Cell, Input, Luck, SeatId};

const SPIKE_ATTACK: u16 = 2;
const STALKER_ATTACK: u16 = 3;
const WOKEN_HEALTH: u16 = 3;
// In ticks.
const GRACE: u8 = 30;
const RISING_GRACE: u8 = 60;
/// From being woken to standing.
const RISING: u16 = 15;
/// The same after everybody has fallen. The stalkers rest for a little longer.
const REGROUP: u16 = 75;
/// How long a stalker rests after a bite.
const FEEDING: u8 = 60;
/// How much older, and so quicker, a stalker starts on each deeper floor.
const AGE_BY_DEPTH: u16 = 90;

impl Game {
    /// Whether anything can harm `dreamer`: they stand, are not away, and are not on the stairs.
    fn is_exposed(&self, dreamer: &Dreamer) -> bool {
        self.is_standing(dreamer) && self.floor.maze.tile(dreamer.place.cell) != Tile::Goal
    }

    /// Whom a stalker on `cell` follows: the noisiest, a ghost too, or in silence the nearest.
    pub fn quarry(&self, cell: Cell) -> Option<&Dreamer> {
        let is_heard = |it: &&Dreamer| self.is_exposed(it) || (it.fall.is_some() && it.noise > 0);
        let rank = |it: &&Dreamer| (std::cmp::Reverse(it.noise), it.place.cell.distance(cell));
        self.dreamers.iter().filter(is_heard).min_by_key(rank)
    }

    /// Strikes the first on `cell` who can be hit, and gives their position.
    fn strike(&mut self, cell: Cell, damage: u16) -> Option<usize> {
        let is_hit = |it: &Dreamer| it.place.cell == cell && it.grace == 0 && self.is_exposed(it);
        let index = self.dreamers.iter().position(is_hit)?;
        self.dreamers[index].grace = GRACE;
        self.team.strike(self.dreamers[index].seat, damage);
        Some(index)
    }

    pub(super) fn land_hits(&mut self, inputs: &[Input], cue: &mut dyn FnMut(Cue)) {
        let depth = self.floor.depth;
        for it in &mut self.dreamers {
            let Some(damage) = self.team.take_damage(it.seat, inputs) else { continue };
            let (seat, cell) = (it.seat, it.place.cell);
            if it.shields > 0 {
                it.shields -= 1;
                cue(Cue::of_maze(seat, nightmare::Cue::Absorbed(cell)));
                continue;
            }
            cue(Cue::of_maze(seat, nightmare::Cue::Hurt(damage.min(it.health), cell)));
            it.health = it.health.saturating_sub(damage);
            if it.health == 0 {
                it.falls = it.falls.saturating_add(1);
                (it.fall, it.noise) =
                    (Some(Fall { cell, ticks_left: it.fall_ticks(depth), shaken: 0 }), 0);
                self.team.count(seat, |deeds| &mut deeds.downs);
                cue(Cue::Fell(seat, cell));
            }
        }
    }

    pub(super) fn tend_the_fallen(&mut self, cue: &mut dyn FnMut(Cue)) {
        let is_rising = self.dreamers.iter().any(|it| it.fall.is_some_and(Fall::is_woken));
        let is_wiped_out = self.standing().next().is_none() && !is_rising;
        if is_wiped_out {
            self.lose_life(cue);
            self.stalkers.iter_mut().for_each(|it| it.stun = 2 * REGROUP as u8);
        }
        for index in 0..self.dreamers.len() {
            let Dreamer { seat, fall: Some(mut fall), .. } = self.dreamers[index] else { continue };
            fall.ticks_left = fall.ticks_left.saturating_sub(1);
            if !fall.is_woken() {
                let friend = self.standing().find(|it| it.place.cell.distance(fall.cell) <= 1);
                let friend = friend.map(|it| it.seat);
                fall.shaken += u8::from(friend.is_some());
                if let Some(friend) = friend.filter(|_| fall.is_woken()) {
                    fall.ticks_left = RISING;
                    self.team.count(friend, |deeds| &mut deeds.rescues);
                    cue(Cue::Woken(seat, fall.cell));
                } else if is_wiped_out {
                    (fall.shaken, fall.ticks_left) = (Fall::WAKING, REGROUP);
                } else if fall.ticks_left == 0 {
                    // What a life buys must not be lost at once to what felled them.
                    let friends = self.standing().map(|it| it.place.cell);
                    let cell = friends.min_by_key(|it| it.distance(fall.cell)).unwrap_or(fall.cell);
                    fall = Fall { cell, shaken: Fall::WAKING, ticks_left: RISING };
                    self.dreamers[index].falls = 0;
                    self.lose_life(cue);
                }
            }
            let it = &mut self.dreamers[index];
            it.fall = Some(fall).filter(|fall| fall.ticks_left > 0);
            if it.fall.is_none() {
                (it.place, it.health, it.grace) =
                    (Place::at(fall.cell), WOKEN_HEALTH, RISING_GRACE);
                (it.noise, it.reload) = (0, 0);
            }
        }
    }

    fn lose_life(&mut self, cue: &mut dyn FnMut(Cue)) {
        self.team.lives = self.team.lives.saturating_sub(1);
        cue(Cue::LifeLost);
    }

    /// An enemy dies of its own touch, as in NIGHTMARE.
    fn judge_contact(&mut self) {
        let difficulty = self.floor.maze.difficulty;
        for index in (0..self.floor.maze.enemies.len()).rev() {
            let enemy = self.floor.maze.enemies[index];
            if self.strike(enemy.place.cell, enemy.breed.attack(difficulty)).is_some() {
                self.floor.maze.remove_enemy(index);
            }
        }
        for index in (0..self.floor.maze.bullets.len()).rev() {
            let bullet = self.floor.maze.bullets[index];
            if let Shooter::Enemy(breed) = bullet.shooter
                && self.strike(bullet.place.cell, breed.attack(difficulty)).is_some()
            {
                self.floor.maze.bullets.remove(index);
            }
        }
    }

    /// The seat of the players' bullet that is on `cell`, or about to be.
    fn shooter_at(bullets: &[nightmare::Bullet], cell: Cell) -> Option<SeatId> {
        let own = bullets.iter().filter(|bullet| bullet.shooter == Shooter::Player);
        let nearest = own.min_by_key(|bullet| bullet.place.cell.distance(cell))?;
        SeatId::new(usize::from(nearest.id) % SeatId::MAX)
    }

    pub(super) fn move_dangers(&mut self, luck: Luck, cue: &mut dyn FnMut(Cue)) {
        self.judge_contact();
        let bullets = self.floor.maze.bullets.clone();
        let maze_cue = &mut |event| cue(Cue::Floor(None, descent::Cue::Maze(event)));
        self.floor.maze.move_bullets(&mut |event| {
            if let nightmare::Cue::Killed(_, cell) = event
                && let Some(seat) = Self::shooter_at(&bullets, cell)
            {
                self.team.count(seat, |deeds| &mut deeds.kills);
            }
            maze_cue(event);
        });
        // An enemy that has had its turn waits, and one that watches looks for each dreamer.
        let exposed = self.dreamers.iter().filter(|it| self.is_exposed(it)).map(|it| it.place.cell);
        let (cells, dice) = (exposed.collect::<Vec<_>>(), &mut luck.dice());
        self.floor.maze.move_enemies(dice, maze_cue);
        for &cell in &cells {
            with_player_on(&mut self.floor, cell, |floor| floor.maze.move_enemies(dice, maze_cue));
        }
        self.judge_contact();
        for cell in cells {
            if self.floor.spikes.contains(&cell) && self.floor.spikes_at(cell, 0) == Spikes::Up {
                self.strike(cell, SPIKE_ATTACK);
            }
        }
        self.wake_stalkers(cue);
        (0..self.stalkers.len()).for_each(|index| self.move_stalker(index, cue));
    }

    /// One comes each time that the dread is full. The larger the team, the sooner the next does.
    fn wake_stalkers(&mut self, cue: &mut dyn FnMut(Cue)) {
        self.dread = self.dread.saturating_add(1).min(self.patience());
        if self.dread == self.patience() && self.stalkers.len() < Self::MAX_STALKERS {
            let age = AGE_BY_DEPTH.saturating_mul(self.floor.depth - 1);
            self.stalkers.push(Stalker { age, ..Stalker::new(self.floor.entrance) });
            self.dread -= 2 * self.dread / self.team.present().count().max(2) as u16;
            cue(Cue::Floor(None, descent::Cue::StalkerCame));
        }
    }

    fn catch_bullet(&mut self, stalker: &mut Stalker, cue: &mut dyn FnMut(Cue)) {
        let shooter = Self::shooter_at(&self.floor.maze.bullets, stalker.place.cell);
        if let Some(seat) = shooter.filter(|_| stalker.catch_bullet(&mut self.floor)) {
            self.team.count(seat, |deeds| &mut deeds.assists);
            cue(Cue::Floor(Some(seat), descent::Cue::Stunned(stalker.place.cell)));
        }
    }

    fn move_stalker(&mut self, index: usize, cue: &mut dyn FnMut(Cue)) {
        let mut stalker = self.stalkers[index];
        self.catch_bullet(&mut stalker, cue);
        // Somebody may have walked into it.
        self.bite(&mut stalker, cue);
        let goal = self.quarry(stalker.place.cell).map_or(stalker.place.cell, |it| it.place.cell);
        if with_player_on(&mut self.floor, goal, |floor| stalker.hunt(floor)) {
            cue(Cue::Floor(None, descent::Cue::StalkerStepped(stalker.place.cell)));
            self.catch_bullet(&mut stalker, cue);
            self.bite(&mut stalker, cue);
        }
        self.stalkers[index] = stalker;
    }

    /// Whoever it reaches falls silent, so it turns to the next.
    fn bite(&mut self, stalker: &mut Stalker, cue: &mut dyn FnMut(Cue)) {
        if stalker.stun > 0 {
            return;
        }
        let there = self.dreamers.iter_mut().filter(|it| it.place.cell == stalker.place.cell);
        there.for_each(|it| it.noise = 0);
        if let Some(index) = self.strike(stalker.place.cell, STALKER_ATTACK + self.floor.depth / 5)
        {
            stalker.stun = FEEDING;
            cue(Cue::Floor(Some(self.dreamers[index].seat), descent::Cue::Bitten));
        }
    }
}
