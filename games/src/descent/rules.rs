//! The rules of DESCENT, version 1. Each floor is a part of the course, with its boons.

use serde::{Deserialize, Serialize};

use super::floor::may_push;
use super::{Dreamer, Floor, Spikes, Stalker, Style, architect};
use crate::nightmare::{self, Item, TICKS_PER_SECOND, Tile};
use crate::{
    Agent, Board, Cell, Column, Course, Feat, Input, Luck, Medals, Offer, Outcome, Placings,
    Record, SetupError, Simulation, Skill, Spec, medal,
};

const BOARD: Board = Board {
    id: "nightmare-descent",
    title: "NIGHTMARE: DESCENT",
    top: 10,
    columns: &[Column::Score, Column::Extra("floor")],
};
const START_HEALTH: u16 = 5;
const START_BULLETS: u16 = 4;
const SIGHT: u8 = 5;
const FLOOR_POINTS: u32 = 100;
const GOLD_POINTS: u32 = 10;
const SPIKE_ATTACK: u16 = 2;
const STALKER_ATTACK: u16 = 3;
/// The boons' dice. Those of a floor's ticks follow.
const FOR_BOONS: u32 = 1;

// In ticks.
const OFFER_WAIT: u16 = 20;
/// Spikes hurt only once as they rise.
const SPIKE_GRACE: u8 = 30;

// In seconds of lingering.
/// What brings the stalker to the first floor, how much less to each later one, and the least.
const PATIENCE: (u16, u16, u16) = (65, 3, 25);
const CREAK: u16 = 9;
const SHOT: u16 = 5;
const CRASH: u16 = 6;
const SCRAPE: u16 = 1;

/// There is nothing to choose.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Setup {}

/// A run in progress.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Game {
    /// The seeds of the floors to come.
    pub course: Course,
    /// Ticks played, on all floors.
    pub ticks: u32,
    /// The one that the player is on.
    pub floor: Box<Floor>,
    /// On the stairs, until a boon is taken.
    pub offer: Option<Offer<Boon>>,
    /// Those that last.
    pub boons: Vec<Boon>,
    /// Door keys carried. They are lost on the stairs.
    pub keys: u8,
    /// Ticks on this floor, and what noise has added. At [`Self::patience`] the stalker comes.
    pub dread: u16,
    /// `None` until it comes, and again once it has bitten.
    pub stalker: Option<Stalker>,
    /// Ticks until spikes can hurt again.
    pub grace: u8,
    /// The points, for floors and for `$`.
    pub score: u32,
    /// The counts behind the achievements.
    pub tally: Tally,
    /// What killed the player, unless it was one of the maze's own enemies.
    pub killer: Option<Hazard>,
}

/// A gift that the player chooses between two floors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Boon {
    /// Three more health.
    Milk,
    /// Five more bullets.
    Caps,
    /// Two more shields.
    Blanket,
    /// The light reaches two cells further.
    Lantern,
    /// Every noise counts half.
    Slippers,
    /// The stalker waits 20 seconds longer.
    Lullaby,
    /// The keys and the stairs show from the start.
    Map,
    /// A `$` is worth double.
    Piggy,
}

impl Boon {
    /// Those that are spent at once, and so can come again.
    const SUPPLIES: [Self; 3] = [Self::Milk, Self::Caps, Self::Blanket];
    const LASTING: [Self; 5] =
        [Self::Lantern, Self::Slippers, Self::Lullaby, Self::Map, Self::Piggy];
}

/// A danger that DESCENT adds to NIGHTMARE's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Hazard {
    /// Spikes that are up.
    Spikes,
    /// The stalker's bite.
    Stalker,
}

/// Counts over a whole run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    /// `$` picked up.
    pub gold: u16,
    /// Bullets that hit the stalker.
    pub stuns: u16,
    /// Floors that were left with the stalker on them.
    pub escapes: u16,
    /// Floors that were left with no creak and no shot.
    pub silent_floors: u16,
    /// Whether there was one on this floor.
    pub was_loud: bool,
}

/// Something worth a sound or an effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    /// A cue of the floor's own game.
    Maze(nightmare::Cue),
    /// The player stepped on the creaking board on this cell.
    Creaked(Cell),
    /// The player picked up the key on this cell.
    TookKey(Cell),
    /// The door on this cell opened.
    Unlocked(Cell),
    /// The stalker appeared at the floor's entrance.
    StalkerCame,
    /// The stalker stepped onto this cell.
    StalkerStepped(Cell),
    /// A bullet hit the stalker on this cell.
    Stunned(Cell),
    /// The stalker reached the player.
    Bitten,
    /// The player reached the stairs, and boons are on offer.
    OnTheStairs,
    /// The player took a boon.
    Blessed,
    /// The next floor began.
    Descended,
}

impl Game {
    pub(super) fn has(&self, boon: Boon) -> bool {
        self.boons.contains(&boon)
    }

    /// How many cells the light reaches.
    pub fn sight(&self) -> u8 {
        SIGHT + 2 * u8::from(self.has(Boon::Lantern))
    }

    /// The dread at which the stalker comes.
    pub fn patience(&self) -> u16 {
        let (first, less, least) = PATIENCE;
        let seconds = first.saturating_sub(less.saturating_mul(self.floor.depth - 1)).max(least);
        (seconds + 20 * u16::from(self.has(Boon::Lullaby))) * TICKS_PER_SECOND
    }

    /// Whether this floor is won, and the next has not begun.
    pub fn is_on_the_stairs(&self) -> bool {
        matches!(self.floor.maze.outcome, Some(Outcome::Won(_)))
    }

    fn make_noise(&mut self, seconds: u16) {
        let ticks = seconds * TICKS_PER_SECOND / (1 + u16::from(self.has(Boon::Slippers)));
        self.dread = self.dread.saturating_add(ticks);
        self.tally.was_loud |= seconds > SCRAPE;
    }

    fn earn(&mut self, points: u32) {
        self.score = self.score.saturating_add(points);
    }

    fn follow(&mut self, event: nightmare::Cue, cue: &mut dyn FnMut(Cue)) {
        match event {
            nightmare::Cue::Stepped(cell) => self.arrive(cell, cue),
            nightmare::Cue::Fired(_) => self.make_noise(SHOT),
            nightmare::Cue::WallBroke(_) => self.make_noise(CRASH),
            nightmare::Cue::Pushed(_) => self.make_noise(SCRAPE),
            nightmare::Cue::PickedUp(Item::Score, _) => {
                self.tally.gold = self.tally.gold.saturating_add(1);
                self.earn(GOLD_POINTS * (1 + u32::from(self.has(Boon::Piggy))));
            }
            _ => {}
        }
        cue(Cue::Maze(event));
    }

    fn arrive(&mut self, cell: Cell, cue: &mut dyn FnMut(Cue)) {
        if self.floor.boards.contains(&cell) {
            self.make_noise(CREAK);
            cue(Cue::Creaked(cell));
        }
        if self.floor.keys.contains(&cell) {
            self.floor.keys.retain(|&key| key != cell);
            self.keys = self.keys.saturating_add(1);
            cue(Cue::TookKey(cell));
        }
        let door = self.floor.doors.iter().position(|door| door.distance(cell) == 1);
        if let Some(door) = door.filter(|_| self.keys > 0).map(|it| self.floor.doors.remove(it)) {
            self.keys -= 1;
            self.floor.maze.set_tile(door, Tile::Empty);
            cue(Cue::Unlocked(door));
        }
        self.floor.look_around(self.sight());
    }

    fn hurt(&mut self, hazard: Hazard, attack: u16, cue: &mut dyn FnMut(Cue)) {
        let maze = &mut self.floor.maze;
        maze.hurt(attack, &mut |event| cue(Cue::Maze(event)));
        if maze.player.health == 0 {
            maze.outcome = Some(Outcome::Lost);
            self.killer.get_or_insert(hazard);
        }
    }

    fn update_stalker(&mut self, cue: &mut dyn FnMut(Cue)) {
        self.dread = self.dread.saturating_add(1).min(self.patience());
        let Some(mut stalker) = self.stalker.take() else {
            if self.dread == self.patience() {
                self.stalker = Some(Stalker::new(self.floor.entrance));
                cue(Cue::StalkerCame);
            }
            return;
        };
        let mut is_stunned = stalker.catch_bullet(&mut self.floor);
        if stalker.hunt(&self.floor) {
            cue(Cue::StalkerStepped(stalker.place.cell));
            is_stunned |= stalker.catch_bullet(&mut self.floor);
        }
        if is_stunned {
            self.tally.stuns = self.tally.stuns.saturating_add(1);
            cue(Cue::Stunned(stalker.place.cell));
        }
        if stalker.bites(&self.floor) {
            self.hurt(Hazard::Stalker, STALKER_ATTACK, cue);
            cue(Cue::Bitten);
            if self.killer.is_none() {
                // It has fed, and sleeps for a while.
                return self.dread /= 2;
            }
        }
        self.stalker = Some(stalker);
    }

    fn take_the_stairs(&mut self) {
        let (tally, was_hunted) = (&mut self.tally, self.stalker.take().is_some());
        tally.escapes = tally.escapes.saturating_add(was_hunted.into());
        tally.silent_floors = tally.silent_floors.saturating_add((!tally.was_loud).into());
        self.earn(FLOOR_POINTS);
        self.course.ask(TICKS_PER_SECOND);
        let mut dice = self.floor.seed.dice_for(FOR_BOONS);
        let mut all = [Boon::SUPPLIES.as_slice(), &Boon::LASTING].concat();
        let shuffled = std::iter::from_fn(|| dice.draw(&mut all));
        let choices = shuffled.filter(|&boon| !self.has(boon)).take(3).collect();
        self.offer = Some(Offer::new(choices, OFFER_WAIT));
    }

    fn apply_boon(&mut self, boon: Boon) {
        let player = &mut self.floor.maze.player;
        match boon {
            Boon::Milk => player.health = player.health.saturating_add(3),
            Boon::Caps => player.bullets = player.bullets.saturating_add(5),
            Boon::Blanket => player.shields = player.shields.saturating_add(2),
            _ if self.has(boon) => {}
            _ => self.boons.push(boon),
        }
    }

    fn descend(&mut self, seed: Luck) {
        let above = self.floor.maze.player;
        *self.floor = architect::build(self.floor.depth.saturating_add(1), seed);
        let player = &mut self.floor.maze.player;
        (player.health, player.bullets, player.shields) =
            (above.health, above.bullets, above.shields);
        (self.keys, self.dread, self.tally.was_loud) = Default::default();
        self.floor.look_around(self.sight());
        if self.has(Boon::Map) {
            let marked: Vec<Cell> =
                self.floor.keys.iter().copied().chain(self.floor.stairs()).collect();
            marked.into_iter().for_each(|cell| self.floor.remember(cell));
        }
    }

    fn walk(&mut self, inputs: &[Input], cue: &mut dyn FnMut(Cue)) {
        let (Floor { seed, maze, entrance, .. }, mut events) = (&mut *self.floor, Vec::new());
        let luck = seed.dice_for(maze.ticks.saturating_add(FOR_BOONS + 1)).luck();
        let may_push = |maze: &nightmare::Game, from, to| may_push(maze, *entrance, from, to);
        maze.play(inputs, luck, &may_push, &mut |event| events.push(event));
        events.into_iter().for_each(|event| self.follow(event, cue));
        if self.is_on_the_stairs() {
            self.take_the_stairs();
            return cue(Cue::OnTheStairs);
        }
        if self.floor.maze.outcome.is_some() {
            return;
        }
        let (floor, cell) = (&self.floor, self.floor.player());
        self.grace = self.grace.saturating_sub(1);
        if self.grace == 0 && floor.spikes.contains(&cell) && floor.spikes_at(cell, 0) == Spikes::Up
        {
            self.grace = SPIKE_GRACE;
            self.hurt(Hazard::Spikes, SPIKE_ATTACK, cue);
        }
        self.update_stalker(cue);
    }
}

impl Simulation for Game {
    const NAME: &'static str = "descent";
    const VERSION: u16 = 1;
    const BOARDS: &'static [Board] = &[BOARD];
    const FEATS: &'static [Feat<Self>] = super::feats::FEATS;

    type Setup = Setup;
    type Cue = Cue;

    fn presets() -> Vec<(&'static str, Setup)> {
        vec![(Self::NAME, Setup {})]
    }

    fn medals(contest: &str) -> Option<Medals> {
        (contest == BOARD.id).then(|| [300, 700, 1_400].map(medal::points))
    }

    fn spec(_: &Setup) -> Result<Spec, SetupError> {
        Ok(Spec::course(TICKS_PER_SECOND, true, Some(&BOARD)))
    }

    fn start(_: &Setup, luck: Luck) -> Self {
        let (mut floor, mut course) = (Box::new(architect::build(1, luck)), Course::new(luck, 0));
        (floor.maze.player.health, floor.maze.player.bullets) = (START_HEALTH, START_BULLETS);
        floor.look_around(SIGHT);
        course.take();
        Self {
            course,
            ticks: 0,
            floor,
            offer: None,
            boons: Vec::new(),
            keys: 0,
            dread: 0,
            stalker: None,
            grace: 0,
            score: 0,
            tally: Tally::default(),
            killer: None,
        }
    }

    fn advance(&mut self, inputs: &[Input], luck: Luck, cue: &mut dyn FnMut(Cue)) {
        if self.placings().is_some() {
            return;
        }
        self.course.receive(luck);
        self.ticks = self.ticks.saturating_add(1);
        if !self.is_on_the_stairs() {
            return self.walk(inputs, cue);
        }
        if let Some(boon) = self.offer.as_mut().and_then(|offer| offer.advance(inputs)) {
            self.offer = None;
            self.apply_boon(boon);
            cue(Cue::Blessed);
        } else if let Some(seed) = self.offer.is_none().then(|| self.course.take()).flatten() {
            self.descend(seed);
            cue(Cue::Descended);
        }
    }

    fn placings(&self) -> Option<Placings> {
        (self.floor.maze.outcome == Some(Outcome::Lost)).then(|| Placings::solo(false))
    }

    fn computer(_: &Setup, _: Skill, _: u64) -> Box<dyn Agent> {
        Box::new(Dreamer(Style::Careful))
    }

    fn record(&self) -> Record {
        let extras = [("floor", self.floor.depth), ("gold", self.tally.gold)];
        Record::scored(self.score, self.ticks, TICKS_PER_SECOND, &extras)
    }

    fn course(&self) -> Option<&Course> {
        Some(&self.course)
    }

    fn is_sound(&self) -> bool {
        let is_inside = |cell: Cell| cell.is_inside(self.floor.maze.width, self.floor.maze.height);
        self.floor.is_sound()
            && self.floor.depth > 0
            && self.course.is_sound()
            && self.offer.iter().all(Offer::is_sound)
            && self.boons.iter().all(|boon| Boon::LASTING.contains(boon))
            && self.boons.iter().enumerate().all(|(index, it)| !self.boons[..index].contains(it))
            && self.stalker.iter().all(|it| is_inside(it.place.cell) && is_inside(it.place.from))
    }
}
