//! The enemies: how strong they are, and what each kind does on its turn.

use serde::{Deserialize, Serialize};

use super::code::{Breed, Kind};
use super::setup::Difficulty;
use super::state::{Cue, Game, Place, Shooter};
use crate::{Cell, Dice, Direction};

/// How many cells a ranged enemy sees, and its shot flies.
pub const SIGHT: u8 = 10;
/// Ticks between two steps of a weak enemy on Easy. Each further strength takes one off.
const CLOCKWISE_PACE: u8 = 12;
const COUNTERCLOCKWISE_PACE: u8 = 11;
const RANDOM_PACE: u8 = 14;
/// Ticks that a weak ranged enemy rests after a shot on Easy.
const RANGED_PACE: u8 = 30;
/// Ticks that Hard takes off every pace.
const HARD_HASTE: u8 = 3;
const HARD_EXTRA_ATTACK: u16 = 1;

/// A living enemy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Enemy {
    /// The same for as long as it lives.
    pub id: u8,
    /// Its kind and strength.
    pub breed: Breed,
    /// Where it is.
    pub place: Place,
    /// The way that it last moved or aimed.
    pub heading: Direction,
    /// The bullets that it takes to kill it now; at least 1.
    pub health: u8,
    /// Ticks until it next moves, fires or looks.
    pub wait: u8,
    /// Whether it will fire along `heading` when `wait` runs out. The player must be shown this.
    pub aiming: bool,
}

impl Breed {
    /// Its health at the start.
    pub const fn health(self) -> u8 {
        self.strength as u8 + 1
    }

    /// The health that its touch or its shot takes.
    pub const fn attack(self, difficulty: Difficulty) -> u16 {
        match difficulty {
            Difficulty::Easy => self.health() as u16,
            Difficulty::Hard => self.health() as u16 + HARD_EXTRA_ATTACK,
        }
    }

    /// Ticks between two of its steps, or that a ranged enemy rests after a shot.
    pub(super) const fn pace(self, difficulty: Difficulty) -> u8 {
        let weak = match self.kind {
            Kind::Clockwise => CLOCKWISE_PACE,
            Kind::Counterclockwise => COUNTERCLOCKWISE_PACE,
            Kind::Random => RANDOM_PACE,
            Kind::Ranged => RANGED_PACE,
        };
        match difficulty {
            Difficulty::Easy => weak - self.strength as u8,
            Difficulty::Hard => weak - self.strength as u8 - HARD_HASTE,
        }
    }
}

impl Difficulty {
    /// Ticks from a ranged enemy's warning to its shot.
    pub const fn aim_ticks(self) -> u8 {
        match self {
            Self::Easy => 21,
            Self::Hard => 15,
        }
    }
}

impl Enemy {
    pub(crate) fn new(id: u8, breed: Breed, cell: Cell, difficulty: Difficulty) -> Self {
        let leftward = breed.kind == Kind::Counterclockwise;
        Self {
            id,
            breed,
            place: Place::at(cell),
            heading: if leftward { Direction::Left } else { Direction::Right },
            health: breed.health(),
            wait: breed.pace(difficulty),
            aiming: false,
        }
    }
}

impl Game {
    /// Gives a turn to every enemy whose wait is over.
    pub(crate) fn move_enemies(&mut self, dice: &mut Dice, cue: &mut dyn FnMut(Cue)) {
        for index in 0..self.enemies.len() {
            if self.enemies[index].wait > 0 {
                continue;
            }
            let mut enemy = self.enemies[index];
            match enemy.breed.kind {
                Kind::Clockwise => self.patrol(&mut enemy, Direction::turned_right),
                Kind::Counterclockwise => self.patrol(&mut enemy, Direction::turned_left),
                Kind::Random => self.wander(&mut enemy, dice),
                Kind::Ranged => self.keep_watch(&mut enemy, cue),
            }
            self.enemies[index] = enemy;
        }
    }

    /// The cell that `enemy` would step onto, unless an obstacle is there.
    fn opening(&self, enemy: &Enemy, way: Direction) -> Option<Cell> {
        self.next_to(enemy.place.cell, way)
            .filter(|&cell| !self.tile(cell).is_wall() && self.enemy_at(cell).is_none())
    }

    /// Steps the first of `ways` that is open.
    fn advance(&self, enemy: &mut Enemy, mut ways: impl Iterator<Item = Direction>) {
        enemy.wait = enemy.breed.pace(self.difficulty);
        if let Some((way, cell)) = ways.find_map(|way| Some((way, self.opening(enemy, way)?))) {
            enemy.heading = way;
            enemy.place.move_to(cell);
        }
    }

    fn patrol(&self, enemy: &mut Enemy, turn: fn(Direction) -> Direction) {
        let ways = std::iter::successors(Some(enemy.heading), |&way| Some(turn(way)));
        self.advance(enemy, ways.take(Direction::ALL.len()));
    }

    fn wander(&self, enemy: &mut Enemy, dice: &mut Dice) {
        let ahead = enemy.heading;
        let mut ways = ahead.onward();
        for last in (1..ways.len()).rev() {
            ways.swap(last, dice.roll(last as u32 + 1) as usize);
        }
        self.advance(enemy, ways.into_iter().chain([ahead.opposite()]));
    }

    fn keep_watch(&mut self, enemy: &mut Enemy, cue: &mut dyn FnMut(Cue)) {
        let cell = enemy.place.cell;
        if enemy.aiming {
            enemy.aiming = false;
            enemy.wait = enemy.breed.pace(self.difficulty);
            self.launch(Shooter::Enemy(enemy.breed), cell, enemy.heading, SIGHT);
            cue(Cue::EnemyFired(cell));
        } else if let Some(way) = self.way_to_player(cell) {
            enemy.aiming = true;
            enemy.heading = way;
            enemy.wait = self.difficulty.aim_ticks();
            cue(Cue::EnemyAimed(cell));
        }
    }

    /// The way in which the player can be seen from `cell`.
    fn way_to_player(&self, cell: Cell) -> Option<Direction> {
        let player = self.player.place.cell;
        if cell.distance(player) > SIGHT.into() || (cell.x != player.x && cell.y != player.y) {
            return None;
        }
        let sees = |&way: &Direction| self.line_of_sight(cell, way).any(|seen| seen == player);
        Direction::ALL.into_iter().find(sees)
    }
}
