//! Where a board and its cells lie on the screen.

use arcade_games::{Cell, Direction};

use crate::draw::{Point, Rect};
use crate::ui::Scene;

/// The part of the screen that a board may fill.
const SPACE: Rect = Rect::new(0, 24, 640, 320);
const LARGEST_CELL: i32 = 16;
/// A board with smaller cells gets plain squares in place of sprites.
const SPRITE_CELL: i32 = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Board {
    pub(super) area: Rect,
    /// The side of a cell.
    pub(super) cell: i32,
    is_mirrored: bool,
}

impl Board {
    pub(super) fn new(width: u8, height: u8, scene: &Scene) -> Self {
        let (width, height) = (i32::from(width), i32::from(height));
        let cell = (SPACE.w / width).min(SPACE.h / height).clamp(1, LARGEST_CELL);
        let area = SPACE.centred(width * cell, height * cell);
        Self { area, cell, is_mirrored: scene.is_mirrored }
    }

    pub(super) fn moved(self, (right, down): (i32, i32)) -> Self {
        Self { area: self.area.moved(right, down), ..self }
    }

    pub(super) fn has_sprites(self) -> bool {
        self.cell >= SPRITE_CELL
    }

    pub(super) fn square(self, cell: Cell) -> Rect {
        let (x, y) = (i32::from(cell.x) * self.cell, i32::from(cell.y) * self.cell);
        let x = if self.is_mirrored { self.area.w - self.cell - x } else { x };
        Rect::new(self.area.x + x, self.area.y + y, self.cell, self.cell)
    }

    pub(super) fn centre(self, cell: Cell) -> (i32, i32) {
        let square = self.square(cell);
        (square.middle(), square.y + self.cell / 2)
    }

    pub(super) fn point(self, cell: Cell) -> Point {
        self.centre(cell).into()
    }

    /// One pixel in the direction of `way`, mirrored if the board is.
    pub(super) fn offset(self, way: Direction) -> (i32, i32) {
        let (x, y) = way.offset();
        (if self.is_mirrored { -x } else { x }.into(), y.into())
    }

    /// Where a head on `cell` hits what lies ahead of it.
    pub(super) fn impact(self, cell: Cell, heading: Direction) -> (i32, i32) {
        let ((x, y), (right, down)) = (self.centre(cell), self.offset(heading));
        (x + right * self.cell / 2, y + down * self.cell / 2)
    }
}
