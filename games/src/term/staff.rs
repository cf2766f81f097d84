//! The teachers, who walk their rounds with a torch.

use serde::{Deserialize, Serialize};

use super::Level;
use crate::party::Snake;
use crate::{Cell, Direction};

/// The cells ahead of a teacher that the torch lights.
const BEAM: usize = 2;

/// One member of the staff.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Teacher {
    /// Where they stand.
    pub cell: Cell,
    /// The cell before their last step, which is `cell` if they stood.
    pub from: Cell,
    /// The way that they walk, and point their torch.
    pub heading: Direction,
}

impl Teacher {
    /// A step in every so many of the snake's.
    pub const PACE: u16 = 2;

    pub(super) fn new(level: &Level, cell: Cell) -> Self {
        let mut teacher = Self { cell, from: cell, heading: Direction::Right };
        teacher.follow_round(level);
        teacher
    }

    /// Faces the way on: straight if the round goes so, else round a corner, else back.
    fn follow_round(&mut self, level: &Level) {
        let ahead = self.heading;
        let goes_on = |&way: &Direction| {
            level.plan().next(self.cell, way).is_some_and(|cell| level.is_patrolled(cell))
        };
        let ways = [ahead, ahead.turned_right(), ahead.turned_left()];
        self.heading = ways.into_iter().find(goes_on).unwrap_or(ahead.opposite());
    }

    /// Takes a step, or turns round at the snake's body.
    pub(super) fn walk(&mut self, level: &Level, snake: &Snake) {
        self.from = self.cell;
        match level.plan().next(self.cell, self.heading) {
            Some(cell) if !snake.covers(cell, false) => self.cell = cell,
            _ => self.heading = self.heading.opposite(),
        }
        self.follow_round(level);
    }

    /// The cells that their torch lights.
    pub fn beam(self, level: &Level) -> impl Iterator<Item = Cell> {
        let plan = level.plan();
        let next = move |cell: &Cell| cell.step(self.heading, plan.width, plan.height);
        std::iter::successors(next(&self.cell), next).take(BEAM).take_while(|&it| plan.is_floor(it))
    }

    pub(super) fn is_beside(self, cell: Cell) -> bool {
        self.cell.x.abs_diff(cell.x) <= 1 && self.cell.y.abs_diff(cell.y) <= 1
    }
}
