//! Sets of cells as rows of bits, so that a flood across the board takes microseconds.

use std::ops::{BitAnd, BitOr, Not};

use crate::Cell;

/// More than the tallest map's. The widest has fewer columns than a row has bits.
const ROWS: usize = 32;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Cells([u64; ROWS]);

impl Cells {
    /// All but `margin` columns and rows on each side of a board.
    pub(super) fn inside(width: u8, height: u8, (columns, rows): (u8, u8)) -> Self {
        let row = ((1_u64 << (width - 2 * columns)) - 1) << columns;
        Self(std::array::from_fn(
            |y| if (rows..height - rows).contains(&(y as u8)) { row } else { 0 },
        ))
    }

    pub(super) fn contains(&self, cell: Cell) -> bool {
        self.0[usize::from(cell.y)] >> cell.x & 1 == 1
    }

    pub(super) fn len(&self) -> i32 {
        self.0.iter().map(|row| row.count_ones() as i32).sum()
    }

    pub(super) fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// These cells and their neighbours.
    pub(super) fn grown(&self) -> Self {
        let mut grown = self.0.map(|row| row | row << 1 | row >> 1);
        for y in 1..ROWS {
            grown[y] |= self.0[y - 1];
            grown[y - 1] |= self.0[y];
        }
        Self(grown)
    }
}

impl FromIterator<Cell> for Cells {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        let mut rows = [0; ROWS];
        cells.into_iter().for_each(|cell| rows[usize::from(cell.y)] |= 1 << cell.x);
        Self(rows)
    }
}

impl BitAnd for Cells {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|y| self.0[y] & other.0[y]))
    }
}

impl BitOr for Cells {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|y| self.0[y] | other.0[y]))
    }
}

impl Not for Cells {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0.map(|row| !row))
    }
}
