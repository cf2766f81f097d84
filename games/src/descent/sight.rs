//! What the player's candle shows, and what they remember.

use super::Floor;
use crate::Cell;
use crate::nightmare::Tile;

impl Floor {
    /// Whether the player's map shows `cell`.
    pub fn has_seen(&self, cell: Cell) -> bool {
        let row = self.seen.get(usize::from(cell.y));
        row.and_then(|row| row.checked_shr(cell.x.into())).is_some_and(|bits| bits & 1 == 1)
    }

    /// Whether the player sees `cell` by a light that reaches so many cells.
    pub fn sees(&self, cell: Cell, reach: u8) -> bool {
        self.is_seen_from(self.player(), cell, reach)
    }

    /// The same from any cell.
    pub fn is_seen_from(&self, eye: Cell, cell: Cell, reach: u8) -> bool {
        let [across, down] = [eye.x.abs_diff(cell.x), eye.y.abs_diff(cell.y)].map(u32::from);
        if across.pow(2) + down.pow(2) > u32::from(reach) * (u32::from(reach) + 1) {
            return false;
        }
        // A wall shows wherever the floor before it does, or a glance along it would miss most.
        let nearer = |own: u8, eye: u8| if own > eye { own - 1 } else { own + u8::from(own < eye) };
        let (x, y) = (nearer(cell.x, eye.x), nearer(cell.y, eye.y));
        let before = [Cell::new(x, cell.y), Cell::new(cell.x, y), Cell::new(x, y)];
        self.has_line(eye, cell)
            || (self.is_opaque(cell)
                && before.into_iter().any(|it| !self.is_opaque(it) && self.has_line(eye, it)))
    }

    fn is_opaque(&self, cell: Cell) -> bool {
        self.maze.tile(cell) == Tile::FixedWall
    }

    /// A line that passes between two cells needs only one of them to be clear.
    fn has_line(&self, eye: Cell, cell: Cell) -> bool {
        let steps = i32::from(eye.x.abs_diff(cell.x).max(eye.y.abs_diff(cell.y)));
        let along = |from: u8, to: u8, step: i32, bias: i32| {
            let (from, to) = (i32::from(from), i32::from(to));
            ((2 * (from * steps + (to - from) * step) + steps - bias) / (2 * steps)) as u8
        };
        let is_clear = |step, bias| {
            let (x, y) = (along(eye.x, cell.x, step, bias), along(eye.y, cell.y, step, bias));
            !self.is_opaque(Cell::new(x, y))
        };
        (1..steps).all(|step| is_clear(step, 0) || is_clear(step, 1))
    }

    pub(crate) fn remember(&mut self, cell: Cell) {
        self.seen[usize::from(cell.y)] |= 1 << cell.x;
    }

    pub(crate) fn look_around(&mut self, reach: u8) {
        for cell in Cell::all(self.maze.width, self.maze.height) {
            if self.sees(cell, reach) {
                self.remember(cell);
            }
        }
    }
}
