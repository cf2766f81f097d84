//! The rules of Party, version 1: a match's rounds and points, the dark, and what lies about.
//!
//! A client guesses that the others go straight on, and so often guesses their crashes wrongly.
//! So what a crash changes for the rest comes late: a wreck lies for a moment before its A+ drop,
//! and the last snake runs on for a moment after the round is decided.

use serde::{Deserialize, Serialize};

use super::{Arena, Cause, Computer, Length, MAX_POINTS, Map, Setup, Snake};
use crate::{
    Agent, Cell, Dice, Direction, Input, Key, LateInput, Luck, Placings, Record, RoomKind, SeatId,
    SetupError, Simulation, Skill, Spec,
};

// In seconds.
const COUNTDOWN: u16 = 3;
/// From a round's last crash to the next countdown.
const BREAK: u16 = 4;
/// The same to the end of the match.
const LAST_BREAK: u16 = 1;

// In steps.
/// The snakes grow by themselves, so that they can cut each other off.
const GROW_EVERY: u16 = 4;
const LIGHTS_OUT: u16 = 100;
/// From then until the dark has closed in from every side.
const CLOSING: u16 = 220;
const WRECK: u16 = 6;
const RUN_ON: u16 = 8;
const GRADE_EVERY: u16 = 8;
const POWER_UP_EVERY: u16 = 45;
/// Nothing is put down where it will be dark within this time.
const PICKUP_LIGHT: u16 = 30;

/// Ends a match in which nobody scores.
const MAX_ROUNDS: u8 = 250;
const MAX_POWER_UPS: usize = 2;
const MAX_PICKUPS: usize = 64;
/// Random cells that are tried for one new pickup.
const PLACING_TRIES: usize = 4;

/// A party in progress.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Game {
    /// What the host chose.
    pub setup: Setup,
    /// Ticks since the match began.
    pub ticks: u32,
    /// From 1. It is 0 before the first tick, which brings the players.
    pub round: u8,
    /// The points that win the match.
    pub target: u16,
    /// That of this round.
    pub map: Map,
    /// Ticks until this round's snakes move.
    pub countdown: u16,
    /// Steps of this round since then.
    pub steps: u16,
    /// The step that decided this round.
    pub ended: Option<u16>,
    /// Whether the whole match has ended.
    pub is_over: bool,
    /// By seat.
    pub players: Box<[Player; SeatId::MAX]>,
    /// The items on the floor.
    pub pickups: Vec<Pickup>,
}

/// One seat's part in the match.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Player {
    /// Whether anybody has the seat.
    pub presence: Presence,
    /// One for each snake that they have outlived.
    pub points: u16,
    /// The part of them that is from this round.
    pub gained: u16,
    /// The rounds that they have started in.
    pub rounds: u8,
    /// `None` until their first round, and once their wreck is cleared away.
    pub snake: Option<Snake>,
}

/// Whether a seat has a player.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Presence {
    /// It has had none in this match.
    #[default]
    Empty,
    /// It has one, who may still wait for the next round.
    Playing,
    /// Its player has gone, and is placed behind those who stayed.
    Left,
}

/// An item on the floor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pickup {
    /// Where it lies.
    pub cell: Cell,
    /// What it is.
    pub item: Item,
}

/// An A+, or a power-up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Item {
    /// An A+, which grows the snake and pays for a boost.
    Grade,
    /// The snake passes through snakes for a while.
    Ghost,
    /// The other snakes freeze, after a warning.
    Bell,
    /// The snake is safe in the dark for a while.
    Torch,
}

/// Something worth a sound or an effect. A crash is none: it shows once the server confirms it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    /// A second of the countdown has begun.
    Count,
    /// The countdown has ended.
    Go,
    /// The dark begins to close in.
    LightsOut,
    /// This seat's snake began a boost.
    Boosted(SeatId),
    /// A snake came out of a vent, onto this cell.
    Vented(SeatId, Cell),
    /// This seat's snake picked an item up.
    Took(SeatId, Pickup),
}

impl Game {
    /// The snake of `seat`, or its wreck.
    pub fn snake(&self, seat: SeatId) -> Option<&Snake> {
        self.players[seat.index()].snake.as_ref()
    }

    /// The snakes on the board, wrecks included.
    pub fn snakes(&self) -> impl Iterator<Item = (SeatId, &Snake)> {
        SeatId::all().filter_map(|seat| Some((seat, self.snake(seat)?)))
    }

    /// The snakes that have not crashed.
    pub fn living(&self) -> impl Iterator<Item = (SeatId, &Snake)> {
        self.snakes().filter(|(_, snake)| snake.is_alive())
    }

    pub(super) fn living_mut(&mut self, seat: SeatId) -> Option<&mut Snake> {
        self.players[seat.index()].snake.as_mut().filter(|snake| snake.is_alive())
    }

    /// The seats that are in the match.
    pub fn playing(&self) -> impl Iterator<Item = SeatId> {
        SeatId::all().filter(|seat| self.players[seat.index()].presence == Presence::Playing)
    }

    /// How many columns and rows are dark on each side, `ahead` steps from now.
    pub fn dark(&self, ahead: u16) -> (u8, u8) {
        let (plan, step) =
            (self.map.plan(), self.ended.unwrap_or(self.steps.saturating_add(ahead)));
        let closed = step.saturating_sub(LIGHTS_OUT).min(CLOSING);
        let margin = |side: u8| (u16::from(side / 2) * closed / CLOSING) as u8;
        (margin(plan.width), margin(plan.height))
    }

    pub(super) fn is_dark(&self, cell: Cell, ahead: u16) -> bool {
        let ((columns, rows), opposite) = (self.dark(ahead), self.map.plan().opposite(cell));
        cell.x.min(opposite.x) < columns || cell.y.min(opposite.y) < rows
    }

    /// The seat that has reached the target, and leads alone.
    pub(super) fn champion(&self) -> Option<SeatId> {
        self.standings()?.winner().filter(|seat| self.players[seat.index()].points >= self.target)
    }

    fn rate(&self) -> u16 {
        self.setup.speed.steps_per_second()
    }

    fn begin_round(&mut self, dice: &mut Dice) {
        let seats: Vec<SeatId> = self.playing().collect();
        let tour = Arena::ALL[usize::from(self.round) % Arena::ALL.len()];
        self.map = Map { arena: self.setup.arena.unwrap_or(tour), players: seats.len() as u8 };
        self.target = self.setup.length.target(seats.len());
        (self.round, self.countdown) = (self.round.saturating_add(1), COUNTDOWN * self.rate());
        (self.steps, self.ended) = (0, None);
        self.pickups.clear();
        self.players.iter_mut().for_each(|player| (player.snake, player.gained) = (None, 0));
        let plan = self.map.plan();
        let mut starts: Vec<_> = plan.starts().take(seats.len()).collect();
        for seat in &seats {
            let (head, heading) = starts.swap_remove(dice.roll(starts.len() as u32) as usize);
            let player = &mut self.players[seat.index()];
            (player.snake, player.rounds) =
                (Some(Snake::new(plan, head, heading)), player.rounds.saturating_add(1));
        }
        seats.iter().for_each(|_| self.put_down(Item::Grade, dice));
    }

    fn take_input(&mut self, Input { seat, key, down }: Input, cue: &mut dyn FnMut(Cue)) {
        if key == Key::Seat {
            self.crash(seat, Cause::Left);
            let player = &mut self.players[seat.index()];
            *player = match std::mem::take(player) {
                Player { snake, .. } if down => {
                    Player { presence: Presence::Playing, snake, ..Player::default() }
                }
                leaver => Player { presence: Presence::Left, ..leaver },
            };
        }
        let is_counting_down = self.countdown > 0;
        let Some(snake) = self.living_mut(seat).filter(|_| down) else { return };
        match Direction::of_key(key) {
            // Before the start a key only aims, so a player can wiggle to find their snake.
            Some(way) if is_counting_down => {
                snake.turns.clear();
                snake.steer(way);
            }
            Some(way) => snake.steer(way),
            None if key == Key::Fire && !is_counting_down && snake.start_boost() => {
                cue(Cue::Boosted(seat));
            }
            None => {}
        }
    }

    fn step(&mut self, inputs: &[Input], dice: &mut Dice, cue: &mut dyn FnMut(Cue)) {
        self.steps = self.steps.saturating_add(1);
        if self.ended.is_some_and(|ended| self.steps.saturating_sub(ended) > RUN_ON) {
            return;
        }
        let waits = |seat: SeatId| inputs.contains(&Input::press(seat, Key::Wait));
        let moves = |seat: SeatId, snake: &Snake| !waits(seat) && !snake.is_frozen();
        self.move_snakes(|seat, snake| moves(seat, snake) && snake.boost > 0, cue);
        self.move_snakes(moves, cue);
        let grows = u8::from(self.steps.is_multiple_of(GROW_EVERY));
        for seat in SeatId::all().filter(|&seat| !waits(seat)) {
            if let Some(snake) = self.living_mut(seat) {
                snake.growth = snake.growth.saturating_add(grows);
                snake.run_timers();
            }
        }
        if self.ended.is_none() {
            self.clear_wrecks();
            self.restock(dice);
            if self.steps == LIGHTS_OUT {
                cue(Cue::LightsOut);
            }
        }
    }

    /// Each leaves its A+, and one more, spread along its body.
    fn clear_wrecks(&mut self) {
        let is_due = |snake: &mut Snake| {
            snake.crash.is_some_and(|crash| self.steps.saturating_sub(crash.step) >= WRECK)
        };
        let wrecks = self.players.iter_mut().filter_map(|player| player.snake.take_if(is_due));
        for wreck in wrecks.collect::<Vec<_>>() {
            let count = usize::from(wreck.grades) + 1;
            for cell in (0..count).map(|index| wreck.body[index * wreck.body.len() / count]) {
                if self.pickups.len() < MAX_PICKUPS && self.pickups.iter().all(|p| p.cell != cell) {
                    self.pickups.push(Pickup { cell, item: Item::Grade });
                }
            }
        }
    }

    fn restock(&mut self, dice: &mut Dice) {
        let mut pickups = std::mem::take(&mut self.pickups);
        pickups.retain(|pickup| !self.is_dark(pickup.cell, 0));
        let grades = pickups.iter().filter(|pickup| pickup.item == Item::Grade).count();
        let power_ups = pickups.len() - grades;
        self.pickups = pickups;
        if self.steps.is_multiple_of(GRADE_EVERY) && grades < self.map.players.into() {
            self.put_down(Item::Grade, dice);
        }
        if self.steps.is_multiple_of(POWER_UP_EVERY) && power_ups < MAX_POWER_UPS {
            // A torch is of no use while the lights are on.
            let kinds = if self.steps < LIGHTS_OUT { 2 } else { 3 };
            self.put_down([Item::Ghost, Item::Bell, Item::Torch][dice.roll(kinds) as usize], dice);
        }
    }

    /// It tries random cells, since counting the free ones would let any wrong guess move it.
    fn put_down(&mut self, item: Item, dice: &mut Dice) {
        let (plan, (columns, rows)) = (self.map.plan(), self.dark(PICKUP_LIGHT));
        let mut pick = |side: u8, margin: u8| {
            let margin = margin.max(1);
            margin + dice.roll((side - 2 * margin).into()) as u8
        };
        let tries = [(); PLACING_TRIES]
            .map(|()| Cell::new(pick(plan.width, columns), pick(plan.height, rows)));
        let is_free = |cell: &Cell| {
            plan.is_floor(*cell)
                && !self.is_dark(*cell, PICKUP_LIGHT)
                && self.pickups.iter().all(|pickup| pickup.cell != *cell)
                && self.snakes().all(|(_, snake)| !snake.body.contains(cell))
        };
        let cell = tries.into_iter().find(is_free).filter(|_| self.pickups.len() < MAX_PICKUPS);
        self.pickups.extend(cell.map(|cell| Pickup { cell, item }));
    }

    /// Gives each living snake a point for each that it has just outlived.
    fn score(&mut self, alive_before: usize) {
        let living: Vec<SeatId> = self.living().map(|(seat, _)| seat).collect();
        let outlived = (alive_before - living.len()) as u16;
        for seat in &living {
            let player = &mut self.players[seat.index()];
            player.points = player.points.saturating_add(outlived);
            player.gained = player.gained.saturating_add(outlived);
        }
        if living.len() < 2 && self.countdown == 0 {
            self.ended.get_or_insert(self.steps);
        }
    }

    fn end_break(&mut self, dice: &mut Dice, cue: &mut dyn FnMut(Cue)) {
        let Some(rested) = self.ended.map(|ended| self.steps.saturating_sub(ended)) else { return };
        let is_last =
            self.playing().count() < 2 || self.champion().is_some() || self.round >= MAX_ROUNDS;
        let seconds = if is_last { LAST_BREAK } else { BREAK };
        if self.round == 0 || rested >= seconds * self.rate() {
            self.is_over = is_last;
            if !is_last {
                self.begin_round(dice);
                cue(Cue::Count);
            }
        }
    }
}

impl Simulation for Game {
    const NAME: &'static str = "party";
    const VERSION: u16 = 1;

    type Setup = Setup;
    type Cue = Cue;

    fn presets() -> Vec<(&'static str, Setup)> {
        Vec::new()
    }

    fn spec(setup: &Setup) -> Result<Spec, SetupError> {
        if let Length::Points(points) = setup.length
            && !(1..=MAX_POINTS).contains(&points)
        {
            return Err(SetupError(format!(
                "A party is played to between 1 and {MAX_POINTS} points, not {points}."
            )));
        }
        Ok(Spec {
            seats: SeatId::MAX,
            // Each round has its own.
            countdown_seconds: 0,
            held_keys: false,
            room: RoomKind::Party,
            late_input: LateInput::HoldSeat,
            ..Spec::solo(setup.speed.steps_per_second(), None)
        })
    }

    fn start(setup: &Setup, _: Luck) -> Self {
        Self {
            setup: *setup,
            ticks: 0,
            round: 0,
            target: setup.length.target(0),
            map: Map { arena: setup.arena.unwrap_or(Arena::ALL[0]), players: 0 },
            countdown: 0,
            steps: 0,
            ended: Some(0),
            is_over: false,
            players: Default::default(),
            pickups: Vec::new(),
        }
    }

    fn advance(&mut self, inputs: &[Input], luck: Luck, cue: &mut dyn FnMut(Cue)) {
        // A client cannot guess who joins, and must not end a match for want of them.
        if self.is_over || (self.round == 0 && inputs.iter().all(|input| input.key != Key::Seat)) {
            return;
        }
        self.ticks = self.ticks.saturating_add(1);
        let (alive, dice) = (self.living().count(), &mut luck.dice());
        inputs.iter().for_each(|&input| self.take_input(input, cue));
        if self.countdown == 0 {
            self.step(inputs, dice, cue);
        } else {
            self.countdown -= 1;
            if self.countdown.is_multiple_of(self.rate()) {
                cue(if self.countdown == 0 { Cue::Go } else { Cue::Count });
            }
        }
        self.score(alive);
        self.end_break(dice, cue);
    }

    fn placings(&self) -> Option<Placings> {
        self.is_over.then(|| self.standings())?
    }

    /// By points, with those who left or never had a round behind the rest.
    fn standings(&self) -> Option<Placings> {
        Some(Placings::among(self.players.iter().map(|player| {
            let merit = (player.presence == Presence::Playing && player.rounds > 0, player.points);
            (player.presence != Presence::Empty).then_some(merit)
        })))
    }

    fn is_alive(&self, seat: SeatId) -> bool {
        self.snake(seat).is_some_and(Snake::is_alive)
    }

    fn record(&self) -> Record {
        Record::scored(0, self.ticks, self.rate(), &[])
    }

    fn computer(_: &Setup, skill: Skill, seed: u64) -> Box<dyn Agent> {
        Box::new(Computer::new(skill, seed))
    }

    fn is_sound(&self) -> bool {
        let plan = self.map.plan();
        self.snakes().all(|(_, snake)| snake.is_sound(plan))
            && self.pickups.len() <= MAX_PICKUPS
            && self.pickups.iter().all(|pickup| plan.is_floor(pickup.cell))
    }
}
