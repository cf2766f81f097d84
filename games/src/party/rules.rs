//! The rules of Party, version 1.

use std::convert::Infallible;

use serde::{Deserialize, Serialize};

use crate::snake::Snake;
use crate::{Cell, Direction, Input, Luck, Placings, Record, SeatId, SetupError, Simulation, Spec};

/// Columns of the board.
pub const WIDTH: u8 = 40;
/// Rows of the board.
pub const HEIGHT: u8 = 20;
const TICKS_PER_SECOND: u16 = 10;
const START_LENGTH: u8 = 3;
/// The snakes grow by themselves, so that circling cannot last.
const STEPS_PER_GROWTH: u32 = 5;

/// The set-up of a party.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Setup {
    /// How many play.
    pub seats: u8,
}

/// A party in progress.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Game {
    /// Steps played.
    pub steps: u32,
    /// One snake for each seat. One that has crashed is in nobody's way.
    pub snakes: Vec<Snake>,
    /// The steps that each snake has survived.
    pub survived: Vec<u32>,
}

impl Game {
    fn living(&self) -> impl Iterator<Item = &Snake> {
        self.snakes.iter().filter(|snake| !snake.crashed)
    }

    /// The cell that each snake reaches, or `None` if it crashes or has crashed.
    fn arrivals(&self, grows: bool) -> Vec<Option<Cell>> {
        let target = |snake: &Snake| snake.head().step(snake.heading, WIDTH, HEIGHT);
        let arrival = |snake: &Snake| {
            let to = target(snake).filter(|_| !snake.crashed)?;
            let meets_head = self.living().filter(|other| target(other) == Some(to)).count() > 1;
            (!meets_head && !self.living().any(|other| other.will_cover(to, grows))).then_some(to)
        };
        self.snakes.iter().map(arrival).collect()
    }
}

impl Simulation for Game {
    const NAME: &'static str = "party";
    const VERSION: u16 = 1;

    type Setup = Setup;
    type Cue = Infallible;

    fn spec(setup: &Setup) -> Result<Spec, SetupError> {
        let seats = usize::from(setup.seats);
        if !(2..=SeatId::MAX).contains(&seats) {
            return Err(SetupError(format!(
                "A party has 2 to {} seats, not {seats}.",
                SeatId::MAX
            )));
        }
        Ok(Spec {
            seats,
            ticks_per_second: TICKS_PER_SECOND,
            countdown_seconds: 3,
            held_keys: false,
            saves: false,
            demo: false,
            board: None,
        })
    }

    /// The snakes start on rows of their own, from the left and the right in turn.
    fn start(setup: &Setup, _: Luck) -> Self {
        let snake = |seat: u8| {
            let (row, is_left) = ((seat + 1) * HEIGHT / (setup.seats + 1), seat.is_multiple_of(2));
            let cell = |x: u8| Cell::new(if is_left { x } else { WIDTH - 1 - x }, row);
            let heading = if is_left { Direction::Right } else { Direction::Left };
            Snake::new((1..=START_LENGTH).rev().map(cell).collect(), heading)
        };
        let snakes = (0..setup.seats).map(snake).collect();
        Self { steps: 0, snakes, survived: vec![0; setup.seats.into()] }
    }

    fn advance(&mut self, inputs: &[Input], _: Luck, _: &mut dyn FnMut(Infallible)) {
        if self.living().count() < 2 {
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
        let grows = self.steps.is_multiple_of(STEPS_PER_GROWTH);
        for (seat, arrival) in self.arrivals(grows).into_iter().enumerate() {
            let snake = &mut self.snakes[seat];
            snake.crashed = arrival.is_none();
            if let Some(to) = arrival {
                snake.body.push_front(to);
                snake.body.truncate(snake.body.len() - usize::from(!grows));
                self.survived[seat] = self.steps;
            }
        }
    }

    fn placings(&self) -> Option<Placings> {
        (self.living().count() < 2).then(|| Placings::by_merit(&self.survived))
    }

    fn record(&self) -> Record {
        let time_ms = self.steps.saturating_mul(1000 / u32::from(TICKS_PER_SECOND));
        Record { time_ms, ..Record::default() }
    }

    fn is_sound(&self) -> bool {
        (2..=SeatId::MAX).contains(&self.snakes.len())
            && self.survived.len() == self.snakes.len()
            && self.snakes.iter().all(|snake| snake.is_sound(WIDTH, HEIGHT))
    }
}
