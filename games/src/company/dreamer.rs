//! One player on a floor: their steps, their gun, and what they pick up.

use serde::{Deserialize, Serialize};

use super::{Cue, Game, with_player_on};
use crate::descent::{self, Boon};
use crate::nightmare::{self, Controls, Item, Maze, Place, STEP_TICKS, Shooter, Tile};
use crate::{Cell, Direction, Input, SeatId};

const START_HEALTH: u16 = 6;
const START_BULLETS: u16 = 4;
const SIGHT: u8 = 5;
const GOLD_POINTS: u32 = 10;
// In ticks.
const RELOAD: u8 = 5;
const BETWEEN_KNOCKS: u8 = 90;
// In seconds of lingering.
const CREAK: u16 = 9;
const SHOT: u16 = 5;
/// It draws a stalker, but wakes none.
const KNOCK: u16 = 15;

/// A player on the floor.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Dreamer {
    /// Whose it is.
    pub seat: SeatId,
    /// Where they are, or their ghost while they are down.
    pub place: Place,
    /// Where a shot will go.
    pub facing: Direction,
    /// At 0 they are down.
    pub health: u16,
    /// Bullets left.
    pub bullets: u16,
    /// Each takes one hit.
    pub shields: u16,
    /// Ticks until they can shoot or knock again.
    pub reload: u8,
    /// Ticks until they can be hit again.
    pub grace: u8,
    /// It fades by one in a tick. Stalkers follow whoever has the most.
    pub noise: u16,
    /// The boons that last.
    pub boons: Vec<Boon>,
    /// How often they have fallen on this floor.
    pub falls: u8,
    /// While they are down.
    pub fall: Option<Fall>,
    pub(super) controls: Controls,
}

/// What is known of a dreamer who is down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fall {
    /// Where they lie, and will get up.
    pub cell: Cell,
    /// Ticks until they get up.
    pub ticks_left: u16,
    /// The ticks for which a friend has been beside them. See [`Self::WAKING`].
    pub shaken: u8,
}

impl Fall {
    /// The ticks that it takes to wake them.
    pub const WAKING: u8 = 30;

    /// Whether they are about to get up: a friend has woken them, or it has cost a life.
    pub fn is_woken(self) -> bool {
        self.shaken >= Self::WAKING
    }
}

impl Dreamer {
    /// Those that can be picked, the supplies first.
    pub(super) const BOONS: [Boon; 6] =
        [Boon::Milk, Boon::Caps, Boon::Blanket, Boon::Lantern, Boon::Slippers, Boon::Piggy];

    pub(super) fn new(seat: SeatId, cell: Cell) -> Self {
        Self {
            seat,
            place: Place::at(cell),
            facing: Direction::Right,
            health: START_HEALTH,
            bullets: START_BULLETS,
            shields: 0,
            reload: 0,
            grace: 0,
            noise: 0,
            boons: Vec::new(),
            falls: 0,
            fall: None,
            controls: Controls::default(),
        }
    }

    /// How many cells their light reaches.
    pub fn sight(&self) -> u8 {
        SIGHT + 2 * u8::from(self.boons.contains(&Boon::Lantern))
    }

    /// The ticks that their latest fall waits for a friend. It gets ever shorter, or two could wake
    /// each other for ever.
    pub fn fall_ticks(&self, depth: u16) -> u16 {
        (23 - depth.min(18)) * nightmare::TICKS_PER_SECOND * 2
            / (1 + u16::from(self.falls.max(1)).pow(2).min(999))
    }

    /// A lasting boon that they have already gives one health.
    pub(super) fn bless(&mut self, boon: Boon) {
        let (supply, more) = match boon {
            Boon::Milk => (&mut self.health, 3),
            Boon::Caps => (&mut self.bullets, 5),
            Boon::Blanket => (&mut self.shields, 2),
            _ if self.boons.contains(&boon) => (&mut self.health, 1),
            _ => return self.boons.push(boon),
        };
        *supply = supply.saturating_add(more);
    }

    /// Takes the seat's keys for a tick.
    pub(super) fn read(&mut self, inputs: &[Input]) {
        self.controls.since_press = self.controls.since_press.saturating_add(1);
        for &input in inputs.iter().filter(|input| input.seat == self.seat) {
            self.controls.read(input, &mut self.facing);
        }
    }

    /// Takes the step that the keys ask for, and tells whether there was one.
    fn step(&mut self, maze: &nightmare::Game, cue: &mut dyn FnMut(Cue)) -> bool {
        let open = |from, way| maze.next_to(from, way).filter(|&to| !maze.tile(to).is_wall());
        while let Some(way) = self.controls.take_step() {
            if let Some(to) = open(self.place.cell, way) {
                self.place.move_to(to);
                return true;
            }
            cue(Cue::of_maze(self.seat, nightmare::Cue::Bumped(self.place.cell)));
        }
        let Some(way) = self.controls.walking() else { return false };
        self.facing = way;
        open(self.place.cell, way).inspect(|&to| self.place.move_to(to)).is_some()
    }

    pub(super) fn is_sound(&self, is_inside: impl Fn(Cell) -> bool) -> bool {
        let cells =
            [self.place.cell, self.place.from].into_iter().chain(self.fall.map(|it| it.cell));
        cells.into_iter().all(is_inside)
            && self.controls.is_sound()
            && self.boons.len() <= 8
            && self.boons.iter().enumerate().all(|(index, it)| !self.boons[..index].contains(it))
    }
}

impl Game {
    /// Plays the tick of the dreamer at `index`. A ghost only looks around, and knocks.
    pub(super) fn walk(&mut self, index: usize, cue: &mut dyn FnMut(Cue)) {
        let it = &mut self.dreamers[index];
        (it.reload, it.grace) = (it.reload.saturating_sub(1), it.grace.saturating_sub(1));
        (it.noise, it.place.age) = (it.noise.saturating_sub(1), it.place.age.saturating_add(1));
        if it.place.age >= STEP_TICKS && it.step(&self.floor.maze, cue) {
            self.look_around(index);
            if self.dreamers[index].fall.is_none() {
                self.arrive(index, cue);
            }
        }
        let it = &mut self.dreamers[index];
        let Some(way) = it.controls.shot.take_if(|_| it.reload == 0) else { return };
        let (seat, cell) = (it.seat, it.place.cell);
        if it.fall.is_some() {
            (it.reload, it.noise) =
                (BETWEEN_KNOCKS, it.noise.max(KNOCK * nightmare::TICKS_PER_SECOND));
            cue(Cue::Knocked(cell));
        } else if it.bullets == 0 {
            cue(Cue::of_maze(seat, nightmare::Cue::Clicked(cell)));
        } else {
            (it.bullets, it.reload) = (it.bullets - 1, RELOAD);
            // The id tells whose bullet it is.
            let maze = &mut self.floor.maze;
            maze.next_bullet = (maze.next_bullet | 7).wrapping_add(1) + seat.index() as u16;
            maze.launch(Shooter::Player, cell, way, Maze::MAX_WIDTH);
            self.make_noise(index, SHOT);
            cue(Cue::of_maze(seat, nightmare::Cue::Fired(cell)));
        }
    }

    pub(super) fn look_around(&mut self, index: usize) {
        let it = &self.dreamers[index];
        with_player_on(&mut self.floor, it.place.cell, |floor| floor.look_around(it.sight()));
    }

    /// Each player's noise is their share of the team's.
    pub(super) fn make_noise(&mut self, index: usize, seconds: u16) {
        let (players, it) = (self.team.present().count().max(1) as u16, &mut self.dreamers[index]);
        let ticks = seconds * nightmare::TICKS_PER_SECOND
            / (1 + u16::from(it.boons.contains(&Boon::Slippers)));
        (it.noise, self.dread) =
            (it.noise.saturating_add(ticks), self.dread.saturating_add(ticks / players));
    }

    fn arrive(&mut self, index: usize, cue: &mut dyn FnMut(Cue)) {
        let it = &mut self.dreamers[index];
        let (seat, cell) = (it.seat, it.place.cell);
        cue(Cue::of_maze(seat, nightmare::Cue::Stepped(cell)));
        if let Tile::Item(item) = self.floor.maze.tile(cell) {
            self.floor.maze.set_tile(cell, Tile::Empty);
            match item {
                Item::Bullet => it.bullets = it.bullets.saturating_add(1),
                Item::Health => it.health = it.health.saturating_add(1),
                Item::Shield => it.shields = it.shields.saturating_add(1),
                Item::Score => {
                    let points = GOLD_POINTS * (1 + u32::from(it.boons.contains(&Boon::Piggy)));
                    self.score = self.score.saturating_add(points);
                    self.team.count(seat, |deeds| &mut deeds.finds);
                }
            }
            cue(Cue::of_maze(seat, nightmare::Cue::PickedUp(item, cell)));
        }
        if self.floor.boards.contains(&cell) {
            self.make_noise(index, CREAK);
            cue(Cue::Floor(Some(seat), descent::Cue::Creaked(cell)));
        }
        if self.floor.keys.contains(&cell) {
            self.floor.keys.retain(|&key| key != cell);
            self.keys = self.keys.saturating_add(1);
            cue(Cue::Floor(Some(seat), descent::Cue::TookKey(cell)));
        }
    }
}
