//! The rules of COMPANY, version 1: a run, from one floor to the next.

use serde::{Deserialize, Serialize};

use super::{Companion, Dreamer, Gate, gates};
use crate::descent::{self, Boon, Floor, Stalker};
use crate::nightmare::{self, Place, STEP_TICKS, TICKS_PER_SECOND, Tile};
use crate::team::{Body, Manner, Phase, Picks, Position, Presence, Team};
use crate::{
    Agent, Cell, Dice, Feat, Input, Key, Luck, Placings, Record, SeatId, SetupError, Simulation,
    Skill, Spec,
};

/// For a floor, and as much again if nobody is left behind.
const FLOOR_POINTS: u32 = 100;
const VAULT_POINTS: u32 = 300;
/// The most that somebody keeps who misses the stairs.
const LEFT_BEHIND_HEALTH: u16 = 3;
const MAX_GATES: usize = 3;
/// How near to a door a dreamer must come, for a key to open it.
pub(super) const KEY_REACH: u16 = 2;

// In ticks.
const FIRST_READY: u16 = 120;
const READY: u16 = 45;
const CLEARED: u16 = 30;
const OPENING: u8 = 15;

// In seconds of lingering.
/// What brings a stalker to the first floor, how much less to each later one, and the least.
const PATIENCE: (u16, u16, u16) = (90, 10, 6);
const FORCED_GATE: u16 = 30;

/// There is nothing to choose. Who plays is no part of it, since people come and go.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Setup {}

/// A run in progress.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Game {
    /// Ticks played, on all floors.
    pub ticks: u32,
    /// The players.
    pub team: Team,
    /// What the run is at.
    pub phase: Phase<Boon>,
    /// The one that the team is on, with all that any of them has seen. Its maze's player is unused.
    pub floor: Box<Floor>,
    /// Those of the floor that are not open yet.
    pub gates: Vec<Gate>,
    /// Those who are on the floor, by seat.
    pub dreamers: Vec<Dreamer>,
    /// The team's door keys. They are lost on the stairs.
    pub keys: u8,
    /// Ticks on this floor, and what noise has added. At [`Self::patience`] a stalker comes.
    pub dread: u16,
    /// Those that have come.
    pub stalkers: Vec<Stalker>,
    /// The ticks for which somebody has stood on the stairs, less those since in which nobody has.
    /// See [`Self::STAIRS_WAIT`].
    pub waited: u16,
    /// The points, for floors and for `$`.
    pub score: u32,
}

/// Something worth a sound or an effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    /// A cue of DESCENT, and the seat whose dreamer it is about.
    Floor(Option<SeatId>, descent::Cue),
    /// This seat's dreamer fell on this cell.
    Fell(SeatId, Cell),
    /// A friend woke them.
    Woken(SeatId, Cell),
    /// The team lost a life.
    LifeLost,
    /// A ghost knocked on this cell.
    Knocked(Cell),
}

impl Cue {
    pub(super) fn of_maze(seat: SeatId, cue: nightmare::Cue) -> Self {
        Self::Floor(Some(seat), descent::Cue::Maze(cue))
    }
}

impl Game {
    /// The longest that the stairs wait for the others, in ticks.
    pub const STAIRS_WAIT: u16 = 20 * TICKS_PER_SECOND;

    pub(super) const MAX_STALKERS: usize = 6;

    /// The dreamer of `seat`.
    pub fn dreamer(&self, seat: SeatId) -> Option<&Dreamer> {
        self.dreamers.iter().find(|dreamer| dreamer.seat == seat)
    }

    /// The dread at which a stalker comes.
    pub fn patience(&self) -> u16 {
        let (first, less, least) = PATIENCE;
        first.saturating_sub(less.saturating_mul(self.floor.depth - 1)).max(least)
            * TICKS_PER_SECOND
    }

    /// Whether somebody who is not down stands on `cell`.
    pub fn is_stood_on(&self, cell: Cell) -> bool {
        self.dreamers.iter().any(|it| it.fall.is_none() && it.place.cell == cell)
    }

    /// Whether `dreamer` is ready to go down.
    pub fn is_on_the_stairs(&self, dreamer: &Dreamer) -> bool {
        dreamer.fall.is_none() && self.floor.maze.tile(dreamer.place.cell) == Tile::Goal
    }

    /// Whether `dreamer` is neither down nor away.
    pub(super) fn is_standing(&self, dreamer: &Dreamer) -> bool {
        dreamer.fall.is_none() && !self.team.is_away(dreamer.seat)
    }

    pub(super) fn standing(&self) -> impl Iterator<Item = &Dreamer> + Clone {
        self.dreamers.iter().filter(|it| self.is_standing(it))
    }

    fn descend(&mut self, depth: u16, seed: Luck) {
        for seat in self.team.admit() {
            self.dreamers.push(Dreamer::new(seat, self.floor.entrance));
        }
        self.dreamers.sort_by_key(|dreamer| dreamer.seat);
        (*self.floor, self.gates) = gates::build(depth, seed, self.team.present().count());
        (self.keys, self.dread, self.waited, self.stalkers) = Default::default();
        let floor = &self.floor;
        let steps = floor.distances(floor.entrance, |cell| floor.maze.tile(cell) == Tile::Empty);
        let cells = Cell::all(floor.maze.width, floor.maze.height);
        let mut starts: Vec<_> = cells.filter_map(|cell| Some((steps.to(cell)?, cell))).collect();
        starts.sort_unstable();
        for (index, (_, cell)) in (0..self.dreamers.len()).zip(starts.into_iter().cycle()) {
            let it = &mut self.dreamers[index];
            (it.place, it.noise, it.grace, it.reload, it.falls) = (Place::at(cell), 0, 0, 0, 0);
            self.look_around(index);
        }
        self.phase = Phase::Ready(if depth == 1 { FIRST_READY } else { READY });
    }

    fn work_the_gates(&mut self, cue: &mut dyn FnMut(Cue)) {
        for mut gate in std::mem::take(&mut self.gates) {
            let on = |plate: Cell| {
                self.dreamers.iter().position(|it| it.fall.is_none() && it.place.cell == plate)
            };
            match (gate.opening, gate.plates.map(on)) {
                (Some(0), _) => {
                    self.floor.maze.set_tile(gate.cell, Tile::Empty);
                    (0..self.dreamers.len()).for_each(|index| self.look_around(index));
                    cue(Cue::Floor(None, descent::Cue::Unlocked(gate.cell)));
                    continue;
                }
                (Some(ticks), _) => gate.opening = Some(ticks - 1),
                (None, [Some(a), Some(b)]) => {
                    gate.opening = Some(OPENING);
                    self.score = self.score.saturating_add(VAULT_POINTS * u32::from(gate.is_vault));
                    for index in [a, b] {
                        self.team.count(self.dreamers[index].seat, |deeds| &mut deeds.assists);
                    }
                }
                (None, [Some(alone), None] | [None, Some(alone)]) if !gate.is_vault => {
                    gate.effort = gate.effort.saturating_add(1);
                    if gate.effort >= Gate::FORCING {
                        gate.opening = Some(OPENING);
                        self.make_noise(alone, FORCED_GATE);
                    }
                }
                (None, _) => {}
            }
            self.gates.push(gate);
        }
    }

    /// The key is the team's, so its door opens for whoever comes. Like a gate it takes a moment.
    fn unlock_doors(&mut self) {
        let is_reached =
            |door: &Cell| self.standing().any(|it| it.place.cell.distance(*door) <= KEY_REACH);
        let Some(index) = self.floor.doors.iter().position(is_reached) else { return };
        if self.keys > 0 && self.gates.len() <= MAX_GATES {
            let cell = self.floor.doors.remove(index);
            self.gates.push(Gate {
                cell,
                plates: [cell; 2],
                is_vault: false,
                effort: 0,
                opening: Some(OPENING),
            });
            self.keys -= 1;
        }
    }

    fn wait_on_the_stairs(&mut self, cue: &mut dyn FnMut(Cue)) {
        let is_waiting = self.dreamers.iter().any(|it| self.is_on_the_stairs(it));
        // It only runs back, or a step off the stairs now and then would make them a refuge for good.
        self.waited = self.waited.saturating_add_signed(if is_waiting { 1 } else { -1 });
        let is_missed = |it: &Dreamer| !self.is_on_the_stairs(it) && !self.team.is_away(it.seat);
        let is_whole = !self.dreamers.iter().any(is_missed);
        if !is_waiting || !(is_whole || self.waited >= Self::STAIRS_WAIT) {
            return;
        }
        let missed: Vec<bool> = self.dreamers.iter().map(is_missed).collect();
        for (it, _) in self.dreamers.iter_mut().zip(missed).filter(|(_, is_missed)| *is_missed) {
            it.health = it.health.clamp(1, LEFT_BEHIND_HEALTH);
        }
        self.score = self.score.saturating_add(FLOOR_POINTS * (1 + u32::from(is_whole)));
        self.team.members.iter_mut().for_each(|member| member.damage = 0);
        (self.stalkers, self.phase) = (Vec::new(), Phase::Cleared(CLEARED));
        cue(Cue::Floor(None, descent::Cue::OnTheStairs));
    }

    fn explore(&mut self, inputs: &[Input], luck: Luck, cue: &mut dyn FnMut(Cue)) {
        self.land_hits(inputs, cue);
        self.tend_the_fallen(cue);
        if self.team.lives == 0 {
            self.phase = Phase::Over;
            return;
        }
        self.floor.maze.advance_clocks();
        for index in 0..self.dreamers.len() {
            self.walk(index, cue);
            let it = &self.dreamers[index];
            // Waiting for the others is play too.
            if it.fall.is_none() && !self.is_on_the_stairs(it) {
                self.team.tire(it.seat);
            }
        }
        self.unlock_doors();
        self.work_the_gates(cue);
        self.move_dangers(luck, cue);
        self.wait_on_the_stairs(cue);
    }

    /// Warm milk is always among them.
    fn offer_boons(&mut self, dice: &mut Dice) {
        self.dreamers.iter_mut().for_each(|it| (it.fall, it.health) = (None, it.health.max(1)));
        let mut others = Dreamer::BOONS[1..].to_vec();
        let [left, right] = [(); 2].map(|()| dice.draw(&mut others).unwrap_or(Boon::Milk));
        self.phase =
            Phase::Picking(Picks::new([left, Boon::Milk, right], &self.team, TICKS_PER_SECOND));
    }
}

impl Simulation for Game {
    const NAME: &'static str = "company";
    const VERSION: u16 = 1;
    const FEATS: &'static [Feat<Self>] = super::feats::FEATS;

    type Setup = Setup;
    type Cue = Cue;

    fn presets() -> Vec<(&'static str, Setup)> {
        Vec::new()
    }

    fn spec(_: &Setup) -> Result<Spec, SetupError> {
        Ok(Spec::team(TICKS_PER_SECOND))
    }

    fn start(_: &Setup, luck: Luck) -> Self {
        Self {
            ticks: 0,
            team: Team::new(),
            phase: Phase::Ready(FIRST_READY),
            floor: gates::build(1, luck, 0).0.into(),
            gates: Vec::new(),
            dreamers: Vec::new(),
            keys: 0,
            dread: 0,
            stalkers: Vec::new(),
            waited: 0,
            score: 0,
        }
    }

    fn advance(&mut self, inputs: &[Input], luck: Luck, cue: &mut dyn FnMut(Cue)) {
        // A client cannot guess who joins, and must not end a run for want of them.
        let is_first = self.ticks == 0;
        if self.phase == Phase::Over || (is_first && inputs.iter().all(|it| it.key != Key::Seat)) {
            return;
        }
        self.ticks = self.ticks.saturating_add(1);
        self.team.read(inputs, TICKS_PER_SECOND);
        self.dreamers.retain(|it| self.team.member(it.seat).presence == Presence::Playing);
        for dreamer in &mut self.dreamers {
            dreamer.read(inputs);
            if !matches!(self.phase, Phase::Action | Phase::Cleared(_)) {
                (dreamer.controls.steps, dreamer.controls.shot) = Default::default();
            }
        }
        match &mut self.phase {
            _ if is_first => self.descend(1, self.floor.seed),
            // A latecomer does not inherit the run of a team that has left.
            _ if self.dreamers.is_empty() => self.phase = Phase::Over,
            Phase::Ready(0) => self.phase = Phase::Action,
            Phase::Ready(ticks) => *ticks -= 1,
            Phase::Action => self.explore(inputs, luck, cue),
            // The next floor's seed is drawn here, on a tick that every client knows by now.
            Phase::Cleared(0) => {
                self.floor.seed = luck;
                self.offer_boons(&mut luck.dice());
            }
            Phase::Cleared(ticks) => {
                *ticks -= 1;
                (0..self.dreamers.len()).for_each(|index| self.walk(index, cue));
            }
            Phase::Picking(picks) => {
                let Some(taken) = picks.advance(inputs, &self.team) else { return };
                // Nothing harms whoever is away, so they must not grow strong meanwhile.
                for (seat, boon) in taken.into_iter().filter(|it| !self.team.is_away(it.0)) {
                    self.dreamers
                        .iter_mut()
                        .filter(|it| it.seat == seat)
                        .for_each(|it| it.bless(boon));
                }
                self.descend(self.floor.depth.saturating_add(1), self.floor.seed);
                cue(Cue::Floor(None, descent::Cue::Descended));
            }
            Phase::Over => {}
        }
    }

    fn placings(&self) -> Option<Placings> {
        (self.phase == Phase::Over).then(|| self.team.placings())
    }

    fn standings(&self) -> Option<Placings> {
        Some(self.team.placings())
    }

    fn computer(_: &Setup, _: Skill, seed: u64) -> Box<dyn Agent> {
        Box::new(Companion::new(Manner::Helper, seed))
    }

    fn record(&self) -> Record {
        Record::scored(self.score, self.ticks, TICKS_PER_SECOND, &[("floor", self.floor.depth)])
    }

    fn team(&self) -> Option<&Team> {
        Some(&self.team)
    }

    fn bodies(&self) -> Vec<(Body, Position)> {
        // A cell is 16 pixels, and is crossed in so many ticks.
        let at = |Place { cell, from, age }: Place, ticks: u8| {
            let (done, ticks) = (i32::from(age.min(ticks)), i32::from(ticks));
            let along = |from: u8, to: u8| {
                16 * 256 * (i32::from(from) * (ticks - done) + i32::from(to) * done) / ticks
            };
            (along(from.x, cell.x), along(from.y, cell.y))
        };
        let dreamers =
            self.dreamers.iter().map(|it| (Body::Player(it.seat), at(it.place, STEP_TICKS)));
        let enemies = self
            .floor
            .maze
            .enemies
            .iter()
            .map(|it| (Body::Enemy(it.id.into()), at(it.place, STEP_TICKS)));
        let stalkers = self
            .stalkers
            .iter()
            .enumerate()
            .map(|(index, it)| (Body::Stalker(index), at(it.place, it.pace())));
        dreamers.chain(enemies).chain(stalkers).collect()
    }

    fn is_sound(&self) -> bool {
        let is_inside = |cell: Cell| cell.is_inside(self.floor.maze.width, self.floor.maze.height);
        self.floor.is_sound()
            && self.floor.depth > 0
            && is_inside(super::PARKED.cell)
            && self.phase.is_sound()
            && self.dreamers.is_sorted_by(|a, b| a.seat < b.seat)
            && self.dreamers.iter().all(|it| it.is_sound(is_inside))
            && self.gates.len() <= MAX_GATES + 1
            && self
                .gates
                .iter()
                .all(|it| is_inside(it.cell) && it.plates.into_iter().all(is_inside))
            && self.stalkers.len() <= Self::MAX_STALKERS
            && self.stalkers.iter().all(|it| is_inside(it.place.cell) && is_inside(it.place.from))
    }
}
