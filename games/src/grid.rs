//! Cells and directions, for the games that are played on a grid.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::Key;

/// A square of a grid, counted from the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Cell {
    /// The column.
    pub x: u8,
    /// The row.
    pub y: u8,
}

impl Cell {
    /// The cell in column `x` of row `y`.
    pub const fn new(x: u8, y: u8) -> Self {
        Self { x, y }
    }

    /// The neighbour in `direction`, unless it lies outside a grid of this size.
    pub fn step(self, direction: Direction, width: u8, height: u8) -> Option<Self> {
        let (dx, dy) = direction.offset();
        let next = Self::new(self.x.checked_add_signed(dx)?, self.y.checked_add_signed(dy)?);
        next.is_inside(width, height).then_some(next)
    }

    /// Whether a grid of this size has the cell.
    pub const fn is_inside(self, width: u8, height: u8) -> bool {
        self.x < width && self.y < height
    }

    /// The cell's position in a list of rows that are `width` long.
    pub fn index(self, width: u8) -> usize {
        usize::from(self.y) * usize::from(width) + usize::from(self.x)
    }

    /// The number of steps to `other` across an empty grid.
    pub fn distance(self, other: Self) -> u16 {
        u16::from(self.x.abs_diff(other.x)) + u16::from(self.y.abs_diff(other.y))
    }

    /// Every cell of a grid, row by row.
    pub fn all(width: u8, height: u8) -> impl Iterator<Item = Self> {
        (0..height).flat_map(move |y| (0..width).map(move |x| Self::new(x, y)))
    }
}

/// The steps from each cell of a grid to one of them.
pub(crate) struct Distances {
    width: u8,
    steps: Vec<u16>,
}

impl Distances {
    /// `next` gives the cell that a step leads to, if it can be taken.
    pub(crate) fn from(
        start: Cell,
        (width, height): (u8, u8),
        next: impl Fn(Cell, Direction) -> Option<Cell>,
    ) -> Self {
        let mut steps = vec![u16::MAX; usize::from(width) * usize::from(height)];
        steps[start.index(width)] = 0;
        let mut open = VecDeque::from([start]);
        while let Some(cell) = open.pop_front() {
            for to in Direction::ALL.into_iter().filter_map(|way| next(cell, way)) {
                if steps[to.index(width)] == u16::MAX {
                    steps[to.index(width)] = steps[cell.index(width)] + 1;
                    open.push_back(to);
                }
            }
        }
        Self { width, steps }
    }

    /// `None` where no way leads.
    pub(crate) fn to(&self, cell: Cell) -> Option<u16> {
        Some(self.steps[cell.index(self.width)]).filter(|&steps| steps < u16::MAX)
    }

    /// How many cells a way leads to.
    pub(crate) fn count(&self) -> usize {
        self.steps.iter().filter(|&&steps| steps < u16::MAX).count()
    }
}

/// One of the four ways across a grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    /// Towards row 0.
    Up,
    /// Away from column 0.
    Right,
    /// Away from row 0.
    Down,
    /// Towards column 0.
    Left,
}

impl Direction {
    /// The four directions, clockwise.
    pub const ALL: [Self; 4] = [Self::Up, Self::Right, Self::Down, Self::Left];

    /// The direction that `key` steers in, if it steers.
    pub fn of_key(key: Key) -> Option<Self> {
        Self::ALL.into_iter().find(|direction| direction.key() == key)
    }

    /// The key that steers this way.
    pub const fn key(self) -> Key {
        match self {
            Self::Up => Key::Up,
            Self::Right => Key::Right,
            Self::Down => Key::Down,
            Self::Left => Key::Left,
        }
    }

    /// What one step adds to the column and to the row.
    pub const fn offset(self) -> (i8, i8) {
        match self {
            Self::Up => (0, -1),
            Self::Right => (1, 0),
            Self::Down => (0, 1),
            Self::Left => (-1, 0),
        }
    }

    /// A quarter turn clockwise.
    pub const fn turned_right(self) -> Self {
        Self::ALL[(self as usize + 1) % 4]
    }

    /// A half turn.
    pub const fn opposite(self) -> Self {
        self.turned_right().turned_right()
    }

    /// Straight on, left and right: the ways that a snake with this heading can go.
    pub(crate) const fn onward(self) -> [Self; 3] {
        [self, self.turned_left(), self.turned_right()]
    }

    /// A quarter turn counterclockwise.
    pub const fn turned_left(self) -> Self {
        self.opposite().turned_right()
    }
}
