//! The rules of NIGHTMARE, version 1.
//!
//! In a tick the player acts, then bullets fly, then enemies act. Collisions are judged after each
//! of these, so nothing can swap cells with anything else unharmed.

use super::code::{Item, Object, Tile};
use super::controls::Controls;
use super::enemy::Enemy;
use super::maze::Maze;
use super::pilot::Sleepwalker;
use super::setup::{BOARDS, BuiltIn, Difficulty, Setup, TICKS_PER_SECOND};
use super::state::{
    Bullet, Cue, Game, MAX_BULLETS, Place, Player, REMAINS_TICKS, Remains, STEP_TICKS, Shooter,
    Tally,
};
use crate::{
    Agent, Board, Cell, Direction, Input, Luck, Medals, Outcome, Placings, Record, SetupError,
    Simulation, Skill, Spec, Winner,
};

const START_BULLETS: u16 = 6;
const RELOAD_TICKS: u8 = 5;

/// Whether a wall may be pushed from one cell onto another, which is free.
type PushRule<'a> = &'a dyn Fn(&Game, Cell, Cell) -> bool;

fn add_one(count: &mut u16) {
    *count = count.saturating_add(1);
}

impl Game {
    pub(crate) fn advance_clocks(&mut self) {
        self.ticks = self.ticks.saturating_add(1);
        self.controls.since_press = self.controls.since_press.saturating_add(1);
        self.player.reload = self.player.reload.saturating_sub(1);
        self.enemies.iter_mut().for_each(|enemy| enemy.wait = enemy.wait.saturating_sub(1));
        self.remains.retain_mut(|remains| {
            remains.ticks_left = remains.ticks_left.saturating_sub(1);
            remains.ticks_left > 0
        });
        let enemies = self.enemies.iter_mut().map(|enemy| &mut enemy.place);
        let bullets = self.bullets.iter_mut().map(|bullet| &mut bullet.place);
        for place in enemies.chain(bullets).chain([&mut self.player.place]) {
            place.age = place.age.saturating_add(1);
        }
    }

    fn move_player(&mut self, may_push: PushRule, cue: &mut dyn FnMut(Cue)) {
        if self.player.place.age < STEP_TICKS {
            return;
        }
        while let Some(way) = self.controls.take_step() {
            if self.try_step(way, may_push, cue) {
                return;
            }
            cue(Cue::Bumped(self.player.place.cell));
        }
        if let Some(way) = self.controls.walking() {
            self.player.facing = way;
            self.try_step(way, may_push, cue);
        }
    }

    /// Where a push would move the wall on `wall`, if it can go there.
    pub(super) fn push_target(&self, wall: Cell, way: Direction) -> Option<Cell> {
        self.next_to(wall, way)
            .filter(|&cell| self.tile(cell) == Tile::Empty && self.enemy_at(cell).is_none())
    }

    /// Takes a step, and tells whether that was possible.
    fn try_step(&mut self, way: Direction, may_push: PushRule, cue: &mut dyn FnMut(Cue)) -> bool {
        let Some(to) = self.next_to(self.player.place.cell, way) else { return false };
        let tile = self.tile(to);
        match tile {
            Tile::FixedWall => return false,
            Tile::MovableWall => {
                let target = self.push_target(to, way).filter(|&target| may_push(self, to, target));
                let Some(target) = target else { return false };
                self.set_tile(to, Tile::Empty);
                self.set_tile(target, Tile::MovableWall);
                add_one(&mut self.tally.pushes);
                cue(Cue::Pushed(target));
            }
            Tile::Item(item) => {
                self.set_tile(to, Tile::Empty);
                add_one(match item {
                    Item::Bullet => &mut self.player.bullets,
                    Item::Health => &mut self.player.health,
                    Item::Score => &mut self.player.score,
                    Item::Shield => &mut self.player.shields,
                });
                cue(Cue::PickedUp(item, to));
            }
            Tile::Empty | Tile::Goal => {}
        }
        self.player.pushing = tile == Tile::MovableWall;
        self.player.place.move_to(to);
        cue(Cue::Stepped(to));
        true
    }

    fn fire(&mut self, cue: &mut dyn FnMut(Cue)) {
        let Some(way) = self.controls.shot.take_if(|_| self.player.reload == 0) else { return };
        let cell = self.player.place.cell;
        if self.player.bullets == 0 {
            return cue(Cue::Clicked(cell));
        }
        self.player.bullets -= 1;
        self.player.reload = RELOAD_TICKS;
        add_one(&mut self.tally.shots);
        self.launch(Shooter::Player, cell, way, Maze::MAX_WIDTH);
        cue(Cue::Fired(cell));
    }

    pub(crate) fn launch(&mut self, shooter: Shooter, cell: Cell, heading: Direction, range: u8) {
        if self.bullets.len() < MAX_BULLETS {
            let (id, place) = (self.next_bullet, Place::at(cell));
            self.bullets.push(Bullet { id, shooter, place, heading, range });
            self.next_bullet = id.wrapping_add(1);
        }
    }

    pub(crate) fn move_bullets(&mut self, cue: &mut dyn FnMut(Cue)) {
        let mut bullets = std::mem::take(&mut self.bullets);
        bullets.retain_mut(|bullet| self.fly(bullet, cue));
        self.bullets = bullets;
    }

    /// Plays one tick of a bullet, and tells whether it flies on.
    fn fly(&mut self, bullet: &mut Bullet, cue: &mut dyn FnMut(Cue)) -> bool {
        // Something may have moved onto its cell.
        if self.strike(bullet, cue) {
            return false;
        }
        if bullet.place.age < bullet.shooter.ticks_per_cell() {
            return true;
        }
        let next = self.next_to(bullet.place.cell, bullet.heading);
        let Some(next) = next.filter(|_| bullet.range > 0) else {
            cue(Cue::Spent(bullet.place.cell));
            return false;
        };
        bullet.range -= 1;
        bullet.place.move_to(next);
        !self.strike(bullet, cue)
    }

    /// Lets a bullet hit what is on its cell, and tells whether it did.
    fn strike(&mut self, bullet: &Bullet, cue: &mut dyn FnMut(Cue)) -> bool {
        let cell = bullet.place.cell;
        match (bullet.shooter, self.tile(cell)) {
            (Shooter::Player, Tile::MovableWall) => {
                self.set_tile(cell, Tile::Empty);
                add_one(&mut self.tally.walls_broken);
                cue(Cue::WallBroke(cell));
            }
            (_, Tile::FixedWall | Tile::MovableWall) => cue(Cue::Spent(cell)),
            (Shooter::Player, _) => match self.enemy_at(cell) {
                Some(index) => self.wound(index, cue),
                None => return false,
            },
            (Shooter::Enemy(breed), _) if cell == self.player.place.cell => {
                self.hurt(breed.attack(self.difficulty), cue);
            }
            (Shooter::Enemy(_), _) => return false,
        }
        true
    }

    fn wound(&mut self, index: usize, cue: &mut dyn FnMut(Cue)) {
        let enemy = &mut self.enemies[index];
        if enemy.health > 1 {
            enemy.health -= 1;
            cue(Cue::Hit(enemy.place.cell));
        } else {
            let enemy = self.remove_enemy(index);
            add_one(&mut self.tally.kills);
            cue(Cue::Killed(enemy.breed, enemy.place.cell));
        }
    }

    pub(crate) fn remove_enemy(&mut self, index: usize) -> Enemy {
        let enemy = self.enemies.remove(index);
        self.remains.push(Remains { cell: enemy.place.cell, ticks_left: REMAINS_TICKS });
        enemy
    }

    fn judge_contact(&mut self, cue: &mut dyn FnMut(Cue)) {
        if let Some(index) = self.enemy_at(self.player.place.cell) {
            let enemy = self.remove_enemy(index);
            self.hurt(enemy.breed.attack(self.difficulty), cue);
        }
    }

    pub(crate) fn hurt(&mut self, attack: u16, cue: &mut dyn FnMut(Cue)) {
        let cell = self.player.place.cell;
        if self.player.shields > 0 {
            self.player.shields -= 1;
            add_one(&mut self.tally.absorbed);
            cue(Cue::Absorbed(cell));
        } else if self.player.health > 0 {
            let damage = attack.min(self.player.health);
            self.player.health -= damage;
            self.tally.damage = self.tally.damage.saturating_add(damage);
            cue(Cue::Hurt(damage, cell));
        }
    }

    /// Plays a tick. DESCENT plays its floors with this, and forbids some pushes.
    pub(crate) fn play(
        &mut self,
        inputs: &[Input],
        luck: Luck,
        may_push: PushRule,
        cue: &mut dyn FnMut(Cue),
    ) {
        if self.outcome.is_some() {
            return;
        }
        self.advance_clocks();
        for &event in inputs.iter().filter(|event| event.is_solo_key()) {
            self.controls.read(event, &mut self.player.facing);
        }
        self.move_player(may_push, cue);
        self.judge_contact(cue);
        self.outcome = self.judge();
        if self.outcome.is_some() {
            return;
        }
        self.fire(cue);
        self.move_bullets(cue);
        self.move_enemies(&mut luck.dice(), cue);
        self.judge_contact(cue);
        self.outcome = self.judge();
    }

    fn judge(&self) -> Option<Outcome> {
        if self.player.health == 0 {
            Some(Outcome::Lost)
        } else {
            (self.tile(self.player.place.cell) == Tile::Goal).then_some(Outcome::Won(Winner::First))
        }
    }
}

impl Simulation for Game {
    const NAME: &'static str = "nightmare";
    const VERSION: u16 = 1;
    const FEATS: &'static [crate::Feat<Self>] = super::feats::FEATS;
    const BOARDS: &'static [Board] = BOARDS;

    type Setup = Setup;
    type Cue = Cue;

    fn presets() -> Vec<(&'static str, Setup)> {
        vec![(Self::NAME, Setup::built_in(BuiltIn::default(), Difficulty::default()))]
    }

    fn medals(contest: &str) -> Option<Medals> {
        let has_it =
            |maze: &BuiltIn| Difficulty::ALL.iter().any(|&it| maze.board(it).id == contest);
        let all = i64::from(BuiltIn::ALL.into_iter().find(has_it)?.maze().summary().score_items);
        Some([0, all * 2 / 3, all].map(|score| match score {
            0 => (0, "Escape".into()),
            _ => (score << u32::BITS, format!("Escape with {score} $")),
        }))
    }

    fn spec(setup: &Setup) -> Result<Spec, SetupError> {
        let (maze, built_in) = setup.resolve();
        maze.check().map_err(|error| SetupError(error.to_string()))?;
        Ok(Spec::solo(TICKS_PER_SECOND, built_in.map(|maze| maze.board(setup.difficulty))))
    }

    fn start(setup: &Setup, _luck: Luck) -> Self {
        let ((maze, built_in), difficulty) = (setup.resolve(), setup.difficulty);
        let summary = maze.summary();
        let (mut tiles, mut enemies, mut remains) = (Vec::new(), Vec::new(), Vec::new());
        let mut start = Cell::new(0, 0);
        for (cell, object) in maze.objects() {
            let mut tile = Tile::Empty;
            match object {
                Object::Tile(other) => tile = other,
                Object::Player => start = cell,
                Object::Enemy(breed) => {
                    enemies.push(Enemy::new(enemies.len() as u8, breed, cell, difficulty));
                }
                Object::DeadEnemy => remains.push(Remains { cell, ticks_left: REMAINS_TICKS }),
            }
            tiles.push(tile);
        }
        Self {
            built_in,
            difficulty,
            width: summary.width,
            height: summary.height,
            tiles,
            ticks: 0,
            player: Player {
                place: Place::at(start),
                facing: Direction::Right,
                pushing: false,
                health: difficulty.start_health(),
                bullets: START_BULLETS,
                shields: 0,
                score: 0,
                reload: 0,
            },
            controls: Controls::default(),
            enemies,
            remains,
            bullets: Vec::new(),
            next_bullet: 0,
            tally: Tally {
                score_items: summary.score_items,
                enemies: summary.enemies,
                ..Tally::default()
            },
            outcome: None,
        }
    }

    fn advance(&mut self, inputs: &[Input], luck: Luck, cue: &mut dyn FnMut(Cue)) {
        self.play(inputs, luck, &|_, _, _| true, cue);
    }

    fn placings(&self) -> Option<Placings> {
        self.outcome.map(|outcome| outcome.placings(1))
    }

    fn computer(_: &Setup, _: Skill, _: u64) -> Box<dyn Agent> {
        Box::new(Sleepwalker::default())
    }

    fn record(&self) -> Record {
        Record {
            // One point outweighs any number of ticks.
            merit: (i64::from(self.player.score) << u32::BITS) + i64::from(u32::MAX - self.ticks),
            ..Record::scored(self.player.score.into(), self.ticks, TICKS_PER_SECOND, &[])
        }
    }

    fn qualifies(&self) -> bool {
        self.outcome == Some(Outcome::Won(Winner::First))
    }

    fn is_sound(&self) -> bool {
        let is_inside = |cell: Cell| cell.is_inside(self.width, self.height);
        let is_placed = |Place { cell, from, .. }| {
            is_inside(cell) && is_inside(from) && cell.distance(from) <= 1
        };
        self.width <= Maze::MAX_WIDTH
            && self.height <= Maze::MAX_HEIGHT
            && self.tiles.len() == usize::from(self.width) * usize::from(self.height)
            && self.enemies.len() + self.remains.len() <= Maze::MAX_ENEMIES
            && self.bullets.len() <= MAX_BULLETS
            && self.controls.is_sound()
            && is_placed(self.player.place)
            && self.bullets.iter().all(|bullet| is_placed(bullet.place))
            && self.enemies.iter().all(|enemy| {
                is_placed(enemy.place) && (1..=enemy.breed.health()).contains(&enemy.health)
            })
            && self.remains.iter().all(|remains| {
                is_inside(remains.cell) && (1..=REMAINS_TICKS).contains(&remains.ticks_left)
            })
    }
}
