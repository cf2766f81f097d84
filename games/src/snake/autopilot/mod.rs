//! Auto play: a snake that fills the board and cannot die.
//!
//! It keeps to one-way [`lanes`], plans a whole [`route`] to each grade, and takes only routes that
//! leave its body obeying the law in [`trail`], from which there is always a next route.

mod lanes;
mod route;
#[cfg(test)]
mod tests;
mod trail;

use self::lanes::Lanes;
use super::{Game, Rival, Setup};
use crate::{Agent, Cell, Dice, Direction, Input, SeatId, Skill};

/// The player of [`Mode::Auto`](super::Mode::Auto). It fills any board whose sides are even, and
/// plays other boards as a [`Rival`] would.
#[derive(Clone, Debug)]
pub struct Autopilot {
    plan: Option<Plan>,
    stand_in: Rival,
}

/// The way to one grade.
#[derive(Clone, Debug)]
struct Plan {
    setup: Setup,
    /// The game's step count when the plan was made.
    start: u32,
    /// The snake's length then, and until the grade.
    length: usize,
    /// The body then, tail first, and on from the head to the grade.
    cells: Vec<Cell>,
}

impl Plan {
    fn new(game: &Game) -> Option<Self> {
        let ([snake], &[grade]) = (&game.snakes[..], &game.grades[..]) else { return None };
        let setup @ Setup { width, height, .. } = game.setup;
        if !width.is_multiple_of(2) || !height.is_multiple_of(2) {
            return None;
        }
        let lanes = Lanes::new(width, height, snake.head(), snake.heading);
        let cells = route::plan(&lanes, snake, grade, Dice::new(game.steps.into()))?;
        Some(Self { setup, start: game.steps, length: snake.body.len(), cells })
    }

    /// The way on, if `game` is a state that the plan passes through.
    fn way(&self, game: &Game) -> Option<Direction> {
        let [snake] = &game.snakes[..] else { return None };
        let ahead = self.cells.get(game.steps.checked_sub(self.start)? as usize..)?;
        let (body, route) = ahead.split_at_checked(self.length)?;
        let (&next, &grade) = (route.first()?, route.last()?);
        let foreseen =
            game.setup == self.setup && game.grades == [grade] && snake.body.iter().rev().eq(body);
        let leads_on =
            |way| snake.head().step(way, self.setup.width, self.setup.height) == Some(next);
        Direction::ALL.into_iter().find(|&way| foreseen && leads_on(way))
    }
}

impl Default for Autopilot {
    fn default() -> Self {
        Self { plan: None, stand_in: Rival::new(Skill::Hard, 0) }
    }
}

impl Autopilot {
    fn way(&mut self, game: &Game) -> Option<Direction> {
        self.plan.as_ref().and_then(|plan| plan.way(game)).or_else(|| {
            self.plan = Plan::new(game);
            self.plan.as_ref()?.way(game)
        })
    }
}

impl Agent for Autopilot {
    fn inputs(&mut self, shown: &crate::Game, seat: SeatId) -> Vec<Input> {
        let crate::Game::Snake(game) = shown else { return Vec::new() };
        if game.outcome.is_some() {
            return Vec::new();
        }
        match self.way(game) {
            Some(way) if way == game.snakes[0].heading => Vec::new(),
            Some(way) => vec![Input::press(seat, way.key())],
            None => self.stand_in.inputs(shown, seat),
        }
    }
}
