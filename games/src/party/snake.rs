//! One snake of a party, for one round.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::{Item, Plan};
use crate::{Cell, Direction, SeatId};

/// The most A+ that a snake carries.
pub const MAX_GRADES: u8 = 3;
const START_LENGTH: usize = 4;
const START_GRADES: u8 = 1;
const GROWTH_PER_GRADE: u8 = 2;
const MAX_QUEUED_TURNS: usize = 3;

// In steps.
const BOOST: u8 = 3;
const GHOST: u8 = 50;
const TORCH: u8 = 60;
/// From a bell to the freeze. That outlasts a round trip, so nobody's own snake surprises them.
const BELL_WARNING: u8 = 8;
const FREEZE: u8 = 12;

/// The timers count steps down to 0.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Snake {
    /// Its cells, head first. Never empty. They are neighbours, except across a vent.
    pub body: VecDeque<Cell>,
    /// The way that it last moved, or crashed.
    pub heading: Direction,
    /// Turns that wait for their move.
    pub turns: Vec<Direction>,
    /// The A+ that it carries. Each pays for a boost.
    pub grades: u8,
    /// Cells that it has yet to grow by.
    pub growth: u8,
    /// It moves twice in a step, and leaps over snakes.
    pub boost: u8,
    /// It passes through snakes.
    pub ghost: u8,
    /// It is safe in the dark.
    pub torch: u8,
    /// Somebody else has rung a bell. It stands still for the last part of this time.
    pub bell: u8,
    /// Once it has crashed, it lies where it was until it is cleared away.
    pub crash: Option<Crash>,
}

/// How and when a snake's round ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Crash {
    /// What ended it.
    pub cause: Cause,
    /// The round's step in which it did.
    pub step: u16,
}

/// What ended a snake's round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    /// The edge of the map.
    Wall,
    /// An obstacle on the map.
    Furniture,
    /// The dark, with no torch.
    Dark,
    /// The body of this seat's snake, which may be its own.
    Body(SeatId),
    /// This seat's snake went for the same cell, or the two swapped theirs.
    HeadOn(SeatId),
    /// Its player left the party.
    Left,
}

impl Snake {
    pub(crate) fn new(plan: &Plan, head: Cell, heading: Direction) -> Self {
        let behind = |&cell: &Cell| plan.next(cell, heading.opposite());
        Self {
            body: std::iter::successors(Some(head), behind).take(START_LENGTH).collect(),
            heading,
            turns: Vec::new(),
            grades: START_GRADES,
            growth: 0,
            boost: 0,
            ghost: 0,
            torch: 0,
            bell: 0,
            crash: None,
        }
    }

    /// The first cell of its body.
    pub fn head(&self) -> Cell {
        self.body[0]
    }

    /// Whether it has not crashed.
    pub fn is_alive(&self) -> bool {
        self.crash.is_none()
    }

    /// Whether a bell holds it still.
    pub fn is_frozen(&self) -> bool {
        (1..=FREEZE).contains(&self.bell)
    }

    pub(crate) fn passes_snakes(&self) -> bool {
        self.boost > 0 || self.ghost > 0
    }

    /// Queues a turn, unless it is a reversal, no turn at all, or one too many.
    pub(crate) fn steer(&mut self, way: Direction) {
        let last = self.turns.last().copied().unwrap_or(self.heading);
        if way != last && way != last.opposite() && self.turns.len() < MAX_QUEUED_TURNS {
            self.turns.push(way);
        }
    }

    /// Spends an A+ on a boost, if it can.
    pub(crate) fn start_boost(&mut self) -> bool {
        let can = self.grades > 0 && self.boost == 0 && !self.is_frozen();
        if can {
            (self.grades, self.boost) = (self.grades - 1, BOOST);
        }
        can
    }

    pub(crate) fn take(&mut self, item: Item) {
        match item {
            Item::Grade => {
                self.grades = MAX_GRADES.min(self.grades + 1);
                self.growth = self.growth.saturating_add(GROWTH_PER_GRADE);
            }
            Item::Ghost => self.ghost = GHOST,
            Item::Torch => self.torch = TORCH,
            Item::Bell => {}
        }
    }

    /// Takes its next turn, if one waits.
    pub(crate) fn turn(&mut self) {
        if !self.turns.is_empty() {
            self.heading = self.turns.remove(0);
        }
    }

    /// Whether its body lies on `cell`. The cell of a tail that is `leaving` is free.
    pub(crate) fn covers(&self, cell: Cell, leaving: bool) -> bool {
        self.body.range(..self.body.len() - usize::from(leaving)).any(|&own| own == cell)
    }

    pub(crate) fn move_to(&mut self, cell: Cell) {
        self.body.push_front(cell);
        self.body.truncate(self.body.len() - usize::from(self.growth == 0));
        self.growth = self.growth.saturating_sub(1);
    }

    pub(crate) fn hear_bell(&mut self) {
        if self.bell == 0 {
            self.bell = BELL_WARNING + FREEZE;
        }
    }

    pub(crate) fn run_timers(&mut self) {
        for timer in [&mut self.boost, &mut self.ghost, &mut self.torch, &mut self.bell] {
            *timer = timer.saturating_sub(1);
        }
    }

    pub(crate) fn is_sound(&self, plan: &Plan) -> bool {
        let cells = usize::from(plan.width) * usize::from(plan.height);
        (1..=cells).contains(&self.body.len())
            && self.body.iter().all(|&cell| plan.is_floor(cell))
            && self.turns.len() <= MAX_QUEUED_TURNS
            && self.grades <= MAX_GRADES
    }
}
