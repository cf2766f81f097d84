//! Where the maze lies on the screen: enlarged if it is small, and scrolling if it is large.

use arcade_games::nightmare::Place;
use arcade_games::{Cell, Direction};

use super::figures::Spot;
use crate::draw::{Point, Rect};

/// The side of a cell, in pixels of the font.
pub(super) const CELL: i32 = 8;
const MIN_SCALE: i32 = 2;
const MAX_SCALE: i32 = 6;
/// The time in which the camera makes up about two thirds of its lag.
const FOLLOW_SECONDS: f32 = 0.2;

/// A position in the maze, in cells. Whole numbers are the middles of cells.
pub(super) fn point(cell: Cell) -> Point {
    Point::new(cell.x.into(), cell.y.into())
}

pub(super) fn ahead(from: Point, way: Direction, cells: f32) -> Point {
    let (dx, dy) = way.offset();
    from + Point::new(dx.into(), dy.into()) * cells
}

/// Where to draw something that crosses a cell in `step_ticks`, `since_tick` after the last tick.
pub(super) fn slide(place: Place, step_ticks: u8, since_tick: f32) -> Point {
    let share = (f32::from(place.age) + since_tick) / f32::from(step_ticks);
    point(place.from).lerp(point(place.cell), share.min(1.0))
}

#[derive(Default)]
pub(super) struct Camera {
    /// What it looked at in the last frame, and when.
    last: Option<(Point, f32)>,
    /// See [`Grid::around`].
    pub(super) is_close: bool,
    /// The rows at the bottom of the field that the key takes. The maze scrolls clear of them, and
    /// keeps its scale.
    pub(super) covered: i32,
}

impl Camera {
    /// Eases towards `target`, and lays the maze out in `field`.
    pub(super) fn follow(
        &mut self,
        size: (u8, u8),
        target: Point,
        field: Rect,
        clock: f32,
    ) -> Grid {
        let focus = self.last.map_or(target, |(focus, then)| {
            target.lerp(focus, (-(clock - then).abs() / FOLLOW_SECONDS).exp())
        });
        self.last = Some((focus, clock));
        let scale = Grid::scale(size, field, self.is_close);
        Grid::at_scale(
            scale,
            size,
            focus,
            Rect { h: field.h - self.covered, ..field },
            self.is_close,
        )
    }
}

/// The maze's place in one frame.
#[derive(Clone, Copy)]
pub(super) struct Grid {
    /// The part of the screen that shows the maze.
    pub(super) field: Rect,
    /// The whole maze, which may reach beyond the field.
    pub(super) area: Rect,
    /// The side of a pixel of the font.
    pub(super) scale: i32,
}

impl Grid {
    /// Lays a maze of `size` out in `field`, with `focus` as near its middle as can be. A close
    /// view is larger, and keeps it there at the maze's edges too.
    pub(super) fn around(size: (u8, u8), focus: Point, field: Rect, is_close: bool) -> Self {
        Self::at_scale(Self::scale(size, field, is_close), size, focus, field, is_close)
    }

    fn scale((columns, rows): (u8, u8), field: Rect, is_close: bool) -> i32 {
        ((field.w / i32::from(columns)).min(field.h / i32::from(rows)) / CELL)
            .clamp(MIN_SCALE + i32::from(is_close), MAX_SCALE)
    }

    fn at_scale(scale: i32, size: (u8, u8), focus: Point, field: Rect, is_close: bool) -> Self {
        let (columns, rows) = (i32::from(size.0), i32::from(size.1));
        let side = CELL * scale;
        let start = |room: i32, cells: i32, focus: f32| {
            let centred = room / 2 - ((focus + 0.5) * side as f32).round() as i32;
            match room - cells * side {
                _ if is_close => centred,
                spare @ 0.. => spare / 2,
                lack => centred.clamp(lack, 0),
            }
        };
        let left = field.x + start(field.w, columns, focus.x);
        let top = field.y + start(field.h, rows, focus.y);
        Self { field, area: Rect::new(left, top, columns * side, rows * side), scale }
    }

    pub(super) fn side(self) -> i32 {
        CELL * self.scale
    }

    pub(super) fn shifted(self, (x, y): (i32, i32)) -> Self {
        Self { area: self.area.moved(x, y), ..self }
    }

    pub(super) fn centre(self, Point { x, y }: Point) -> (i32, i32) {
        let pixels = |cells: f32| ((cells + 0.5) * self.side() as f32).round() as i32;
        (self.area.x + pixels(x), self.area.y + pixels(y))
    }

    pub(super) fn spot(self, at: Point) -> Spot {
        Spot { centre: self.centre(at), scale: self.scale }
    }

    /// The cell at a pixel, if it is in the maze.
    pub(super) fn cell_at(self, x: i32, y: i32) -> Option<Cell> {
        let along = |pixels: i32| (pixels / self.side()) as u8;
        self.area.contains(x, y).then(|| Cell::new(along(x - self.area.x), along(y - self.area.y)))
    }

    /// The cells that show in the field, row by row.
    pub(super) fn visible(self) -> impl Iterator<Item = Cell> {
        let span = move |hidden: i32, room: i32, length: i32| {
            let cell = |pixel: i32| (pixel.clamp(0, length - 1) / self.side()) as u8;
            cell(hidden)..=cell(hidden + room - 1)
        };
        let columns = span(self.field.x - self.area.x, self.field.w, self.area.w);
        let rows = span(self.field.y - self.area.y, self.field.h, self.area.h);
        rows.flat_map(move |y| columns.clone().map(move |x| Cell::new(x, y)))
    }
}
