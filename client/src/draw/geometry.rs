//! The picture's size, and rectangles in it.

use arcade_games::Cell;
use serde::Serialize;

/// The picture's width in pixels.
pub const WIDTH: u32 = 640;
/// The picture's height in pixels.
pub const HEIGHT: u32 = 360;
pub(crate) const SCREEN: Rect = Rect::new(0, 0, WIDTH as i32, HEIGHT as i32);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub(crate) struct Rect {
    pub(crate) x: i32,
    pub(crate) y: i32,
    pub(crate) w: i32,
    pub(crate) h: i32,
}

impl Rect {
    pub(crate) const fn new(x: i32, y: i32, w: i32, h: i32) -> Self {
        Self { x, y, w, h }
    }

    /// A rectangle of this size with its middle at a pixel.
    pub(crate) const fn around((x, y): (i32, i32), w: i32, h: i32) -> Self {
        Self::new(x - w / 2, y - h / 2, w, h)
    }

    /// A rectangle of this size in the middle of `self`.
    pub(crate) const fn centred(self, w: i32, h: i32) -> Self {
        Self::new(self.x + (self.w - w) / 2, self.y + (self.h - h) / 2, w, h)
    }

    pub(crate) const fn right(self) -> i32 {
        self.x.saturating_add(self.w)
    }

    pub(crate) const fn bottom(self) -> i32 {
        self.y.saturating_add(self.h)
    }

    /// The column of its middle.
    pub(crate) const fn middle(self) -> i32 {
        self.x + self.w / 2
    }

    pub(crate) const fn inset(self, by: i32) -> Self {
        Self::new(self.x + by, self.y + by, self.w - 2 * by, self.h - 2 * by)
    }

    pub(crate) const fn moved(self, right: i32, down: i32) -> Self {
        Self::new(self.x + right, self.y + down, self.w, self.h)
    }

    /// What is left without the first `rows` rows.
    pub(crate) const fn below(self, rows: i32) -> Self {
        Self::new(self.x, self.y + rows, self.w, self.h - rows)
    }

    /// What is left without the first `columns` columns.
    pub(crate) const fn indented(self, columns: i32) -> Self {
        Self::new(self.x + columns, self.y, self.w - columns, self.h)
    }

    /// The filled part of a bar that shows `part` out of `whole`.
    pub(crate) fn filled(self, part: impl Into<i32>, whole: impl Into<i32>) -> Self {
        Self { w: self.w * part.into() / whole.into(), ..self }
    }

    /// The square of `cell`, in a grid that starts at the top left corner.
    pub(crate) fn square(self, cell: Cell, side: i32) -> Self {
        Self::new(self.x + side * i32::from(cell.x), self.y + side * i32::from(cell.y), side, side)
    }

    /// Its outermost rows and columns, which overlap at the corners.
    pub(crate) const fn edges(self) -> [Self; 4] {
        let (top, left) = (Self { h: 1, ..self }, Self { w: 1, ..self });
        [top, left, Self { y: self.bottom() - 1, ..top }, Self { x: self.right() - 1, ..left }]
    }

    pub(crate) const fn contains(self, x: i32, y: i32) -> bool {
        x >= self.x && x < self.right() && y >= self.y && y < self.bottom()
    }

    pub(super) fn intersect(self, other: Self) -> Self {
        let (x, y) = (self.x.max(other.x), self.y.max(other.y));
        let w = self.right().min(other.right()).saturating_sub(x);
        let h = self.bottom().min(other.bottom()).saturating_sub(y);
        if w > 0 && h > 0 { Self::new(x, y, w, h) } else { Self::default() }
    }
}
