//! The rules of Snake, version 1.
//!
//! A duel is symmetric under a half turn of the board: the starts, the first grades and the way
//! that a new grade is placed. So swapping the seats mirrors the whole game.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::{Autopilot, Mode, Rival, Setup};
use crate::{
    Agent, Board, Cell, Column, Direction, Input, LateInput, Luck, Medals, Outcome, Placings,
    Record, RoomKind, SeatId, SetupError, Simulation, Skill, Spec, Winner,
};

const START_LENGTH: u8 = 3;
const MAX_QUEUED_TURNS: usize = 3;
/// When the snakes of a duel begin to grow by themselves, so that circling cannot last.
const GROWTH_AFTER_SECONDS: u32 = 90;
const STEPS_PER_GROWTH: u32 = 5;
/// A snake of three, and a cell to move to.
const MIN_WIDTH: u8 = 4;
/// A row for each snake of a duel.
const MIN_HEIGHT: u8 = 2;

const BOARD: Board = Board { id: "snake", title: "Snake", top: 5, columns: &[Column::Score] };

/// A game of Snake.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Game {
    /// The mode, the speed and the board's size.
    pub setup: Setup,
    /// Steps played.
    pub steps: u32,
    /// One snake for each seat.
    pub snakes: Vec<Snake>,
    /// Where the A+ grades lie.
    pub grades: Vec<Cell>,
    /// How the game ended, once it has.
    pub outcome: Option<Outcome>,
}

/// One player's snake.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Snake {
    /// Its cells, head first. Never empty.
    pub body: VecDeque<Cell>,
    /// The way that it last moved, or crashed.
    pub heading: Direction,
    /// Turns that wait for their step.
    pub turns: Vec<Direction>,
    /// Grades stolen.
    pub score: u16,
    /// Cells that it has yet to grow by.
    pub growth: u8,
    /// Whether it has crashed. It then stays as it stood before the fatal step.
    pub crashed: bool,
}

/// Something worth a sound or an effect. A crash is a result, so it is no cue: it shows only once
/// the server has confirmed it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    /// A snake stole the grade on this cell.
    Stole(SeatId, Cell),
    /// The snakes have begun to grow by themselves.
    GrowthBegan,
}

impl Snake {
    pub(crate) fn new(body: VecDeque<Cell>, heading: Direction) -> Self {
        Self { body, heading, turns: Vec::new(), score: 0, growth: 0, crashed: false }
    }

    /// The cell of its head.
    pub fn head(&self) -> Cell {
        self.body[0]
    }

    /// Queues a turn, unless it is a reversal, no turn at all, or one too many.
    pub(super) fn steer(&mut self, direction: Direction) {
        let last = self.turns.last().copied().unwrap_or(self.heading);
        if direction != last && direction != last.opposite() && self.turns.len() < MAX_QUEUED_TURNS
        {
            self.turns.push(direction);
        }
    }

    /// Whether it still covers `cell` after a step in which its tail stays or leaves.
    pub(crate) fn will_cover(&self, cell: Cell, tail_stays: bool) -> bool {
        self.body.iter().take(self.body.len() - usize::from(!tail_stays)).any(|&own| own == cell)
    }

    /// Whether it is in one piece, on a board of this size.
    pub(crate) fn is_sound(&self, width: u8, height: u8) -> bool {
        let mut links = self.body.iter().zip(self.body.iter().skip(1));
        !self.body.is_empty()
            && self.turns.len() <= MAX_QUEUED_TURNS
            && self.body.iter().all(|cell| cell.is_inside(width, height))
            && links.all(|(a, b)| a.distance(*b) == 1)
    }
}

/// What one snake is about to do.
#[derive(Clone, Copy)]
struct Move {
    /// `None` beyond the edge, and for a snake that has crashed already.
    to: Option<Cell>,
    steals: bool,
    tail_stays: bool,
}

impl Game {
    /// Steps until the snakes grow by themselves, or `None` if they never will.
    pub fn steps_until_growth(&self) -> Option<u32> {
        self.growth_step().map(|step| step.saturating_sub(self.steps))
    }

    fn growth_step(&self) -> Option<u32> {
        let step = GROWTH_AFTER_SECONDS * u32::from(self.setup.speed.steps_per_second());
        (self.setup.mode == Mode::Dual).then_some(step)
    }

    fn opposite_cell(&self, cell: Cell) -> Cell {
        Cell::new(self.setup.width - 1 - cell.x, self.setup.height - 1 - cell.y)
    }

    fn grow_in_overtime(&mut self, cue: &mut dyn FnMut(Cue)) {
        let Some(overtime) = self.growth_step().and_then(|step| self.steps.checked_sub(step))
        else {
            return;
        };
        if overtime == 0 {
            cue(Cue::GrowthBegan);
        }
        if overtime.is_multiple_of(STEPS_PER_GROWTH) {
            for snake in &mut self.snakes {
                snake.growth = snake.growth.saturating_add(1);
            }
        }
    }

    fn plan(&self, snake: &Snake) -> Move {
        let to = snake.head().step(snake.heading, self.setup.width, self.setup.height);
        let to = to.filter(|_| !snake.crashed);
        let steals = to.is_some_and(|cell| self.grades.contains(&cell));
        Move { to, steals, tail_stays: snake.crashed || steals || snake.growth > 0 }
    }

    /// The cell that snake `index` reaches, or `None` if it crashes.
    fn arrival(&self, index: usize, moves: &[Option<Move>; 2]) -> Option<Cell> {
        let to = moves[index]?.to?;
        let hits_body = (self.snakes.iter().zip(moves.iter().flatten()))
            .any(|(snake, planned)| snake.will_cover(to, planned.tail_stays));
        let meets_head = moves[1 - index].is_some_and(|other| other.to == Some(to));
        (!hits_body && !meets_head).then_some(to)
    }

    /// Moves all snakes at once, and tells which of them stole a grade.
    fn move_snakes(&mut self, cue: &mut dyn FnMut(Cue)) -> [bool; 2] {
        let moves = [0, 1].map(|index| self.snakes.get(index).map(|snake| self.plan(snake)));
        let arrivals = [0, 1].map(|index| self.arrival(index, &moves));
        let mut thieves = [false; 2];
        for (snake, seat) in self.snakes.iter_mut().zip(SeatId::all()) {
            let (Some(to), Some(planned)) = (arrivals[seat.index()], moves[seat.index()]) else {
                snake.crashed = true;
                continue;
            };
            snake.body.push_front(to);
            if planned.steals {
                snake.score = snake.score.saturating_add(1);
                self.grades.retain(|&grade| grade != to);
                thieves[seat.index()] = true;
                cue(Cue::Stole(seat, to));
            } else if snake.growth > 0 {
                snake.growth -= 1;
            } else {
                snake.body.pop_back();
            }
        }
        thieves
    }

    fn free_cells(&self) -> Vec<Cell> {
        let Setup { width, height, .. } = self.setup;
        let mut taken = vec![false; usize::from(width) * usize::from(height)];
        for cell in self.snakes.iter().flat_map(|snake| &snake.body).chain(&self.grades) {
            taken[cell.index(width)] = true;
        }
        Cell::all(width, height).filter(|cell| !taken[cell.index(width)]).collect()
    }

    /// Places a grade for each seat that is owed one. The seats count the free cells from
    /// opposite corners.
    fn place_grades(&mut self, owed: [bool; 2], luck: Luck) {
        if owed == [false; 2] {
            return;
        }
        let mut free = self.free_cells();
        if owed == [true; 2] && free.len() > 1 && free.len() % 2 == 1 {
            // Both counts could end on the middle cell.
            free.remove(free.len() / 2);
        }
        let count = luck.dice().roll(free.len() as u32) as usize;
        let picks = [free.get(count), free.iter().rev().nth(count)];
        for (pick, is_owed) in picks.into_iter().zip(owed) {
            self.grades.extend(pick.filter(|cell| is_owed && !self.grades.contains(cell)));
        }
    }

    fn judge(&self) -> Option<Outcome> {
        let cells = usize::from(self.setup.width) * usize::from(self.setup.height);
        match &self.snakes[..] {
            [only] if only.crashed => Some(Outcome::Lost),
            [only] if only.body.len() == cells => Some(Outcome::Won(Winner::First)),
            [first, second] if first.crashed && second.crashed => Some(Outcome::Draw),
            [first, _] if first.crashed => Some(Outcome::Won(Winner::Second)),
            [_, second] if second.crashed => Some(Outcome::Won(Winner::First)),
            _ => None,
        }
    }
}

impl Simulation for Game {
    const NAME: &'static str = "snake";
    const VERSION: u16 = 1;
    const FEATS: &'static [crate::Feat<Self>] = super::feats::FEATS;
    const BOARDS: &'static [Board] = &[BOARD];

    type Setup = Setup;
    type Cue = Cue;

    fn presets() -> Vec<(&'static str, Setup)> {
        let modes =
            [("snake", Mode::Single), ("snake-dual", Mode::Dual), ("snake-auto", Mode::Auto)];
        modes.map(|(name, mode)| (name, Setup::standard(mode))).into()
    }

    fn medals(contest: &str) -> Option<Medals> {
        (contest == BOARD.id).then(|| [10, 30, 75].map(|score| (score, format!("{score} A+"))))
    }

    fn spec(setup: &Setup) -> Result<Spec, SetupError> {
        if setup.width < MIN_WIDTH || setup.height < MIN_HEIGHT {
            return Err(SetupError(format!(
                "A {}x{} board is too small: Snake needs at least {MIN_WIDTH}x{MIN_HEIGHT}.",
                setup.width, setup.height
            )));
        }
        let board = (*setup == Setup::standard(Mode::Single)).then_some(&BOARD);
        let solo = Spec {
            countdown_seconds: if setup.mode == Mode::Auto { 1 } else { 3 },
            held_keys: false,
            saves: setup.mode == Mode::Single,
            demo: setup.mode == Mode::Auto,
            ..Spec::solo(setup.speed.steps_per_second(), board)
        };
        Ok(match setup.mode {
            Mode::Single | Mode::Auto => solo,
            Mode::Dual => Spec {
                seats: 2,
                room: RoomKind::Duel,
                is_rated: true,
                is_head_to_head: true,
                late_input: LateInput::DelayStep,
                ..solo
            },
        })
    }

    fn start(setup: &Setup, luck: Luck) -> Self {
        let dual = setup.mode == Mode::Dual;
        let row = if dual { (setup.height - 1) / 3 } else { setup.height / 2 };
        let tail = setup.width / 10;
        let body: VecDeque<Cell> =
            (tail..tail + START_LENGTH).rev().map(|x| Cell::new(x, row)).collect();
        let mut game =
            Self { setup: *setup, steps: 0, snakes: Vec::new(), grades: Vec::new(), outcome: None };
        let opposite = body.iter().map(|&cell| game.opposite_cell(cell)).collect();
        game.snakes.push(Snake::new(body, Direction::Right));
        if dual {
            game.snakes.push(Snake::new(opposite, Direction::Left));
        }
        game.place_grades([true, dual], luck);
        game
    }

    fn advance(&mut self, inputs: &[Input], luck: Luck, cue: &mut dyn FnMut(Cue)) {
        // A duel's survivor moves on, so that a wrong guess of the opponent's crash does not
        // freeze the player's own snake on their screen.
        if self.outcome.is_some() && self.setup.mode != Mode::Dual {
            return;
        }
        self.steps = self.steps.saturating_add(1);
        for input in inputs.iter().filter(|input| input.down) {
            let snake = self.snakes.get_mut(input.seat.index());
            if let (Some(snake), Some(direction)) = (snake, Direction::of_key(input.key)) {
                snake.steer(direction);
            }
        }
        for snake in self.snakes.iter_mut().filter(|s| !s.crashed && !s.turns.is_empty()) {
            snake.heading = snake.turns.remove(0);
        }
        self.grow_in_overtime(cue);
        let thieves = self.move_snakes(cue);
        self.place_grades(thieves, luck);
        self.outcome = self.outcome.or_else(|| self.judge());
    }

    fn placings(&self) -> Option<Placings> {
        self.outcome.map(|outcome| outcome.placings(self.snakes.len()))
    }

    fn is_alive(&self, seat: SeatId) -> bool {
        self.snakes.get(seat.index()).is_some_and(|snake| !snake.crashed)
    }

    fn is_safe(&self, seat: SeatId, inputs: &[Input]) -> bool {
        let Some(own) = self.snakes.get(seat.index()) else { return false };
        let is_free = |cell: Cell| {
            self.snakes.iter().enumerate().all(|(index, snake)| {
                let is_contested = index != seat.index() && snake.head().distance(cell) == 1;
                !is_contested && !snake.body.contains(&cell)
            })
        };
        let pressed = inputs.iter().filter_map(|input| Direction::of_key(input.key));
        let mut ways = pressed.chain(own.turns.first().copied()).chain([own.heading]);
        ways.all(|way| {
            own.head().step(way, self.setup.width, self.setup.height).is_some_and(is_free)
        })
    }

    fn computer(setup: &Setup, skill: Skill, seed: u64) -> Box<dyn Agent> {
        match setup.mode {
            Mode::Dual => Box::new(Rival::new(skill, seed)),
            _ => Box::new(Autopilot::default()),
        }
    }

    fn record(&self) -> Record {
        let rate = self.setup.speed.steps_per_second();
        Record::scored(self.snakes[0].score.into(), self.steps, rate, &[])
    }

    fn is_sound(&self) -> bool {
        let Setup { width, height, mode, .. } = self.setup;
        width >= MIN_WIDTH
            && height >= MIN_HEIGHT
            && self.snakes.len() == if mode == Mode::Dual { 2 } else { 1 }
            && self.grades.len() <= self.snakes.len()
            && self.grades.iter().all(|cell| cell.is_inside(width, height))
            && self.snakes.iter().all(|snake| snake.is_sound(width, height))
    }
}
