//! Pictures that are worked out once, and kept as runs of one shade.

use crate::draw::{Canvas, Color, Rect};

/// A stretch of one row.
struct Run {
    x: i16,
    y: i16,
    length: i16,
    shade: u8,
}

/// Its shades get their colours when it is drawn, so it follows the player's palette.
pub(super) struct Bitmap {
    area: Rect,
    runs: Vec<Run>,
}

impl Bitmap {
    /// The picture that has `shade(x, y)` at each pixel of `area`, and is clear where that is `None`.
    pub(super) fn new(area: Rect, shade: impl Fn(i32, i32) -> Option<u8>) -> Self {
        let mut runs = Vec::new();
        for y in area.y..area.bottom() {
            let row: Vec<_> = (area.x..area.right()).map(|x| shade(x, y)).collect();
            let mut x = area.x as i16;
            for run in row.chunk_by(PartialEq::eq) {
                let length = run.len() as i16;
                runs.extend(run[0].map(|shade| Run { x, y: y as i16, length, shade }));
                x += length;
            }
        }
        Self { area, runs }
    }

    /// Each run's place and shade, with the picture's origin at `x`, `y`. There are none if the
    /// canvas would show none.
    pub(super) fn runs(
        &self,
        canvas: &Canvas,
        (x, y): (i32, i32),
        scale: i32,
    ) -> impl Iterator<Item = (Rect, u8)> + use<'_> {
        let place = move |part: Rect| {
            Rect::new(x + part.x * scale, y + part.y * scale, part.w * scale, part.h * scale)
        };
        let runs = if canvas.shows(place(self.area)) { &self.runs[..] } else { &[] };
        runs.iter().map(move |run| {
            (place(Rect::new(run.x.into(), run.y.into(), run.length.into(), 1)), run.shade)
        })
    }

    /// Draws a picture whose shades are positions in `colors`.
    pub(super) fn draw(&self, canvas: &mut Canvas, at: (i32, i32), scale: i32, colors: &[Color]) {
        for (run, shade) in self.runs(canvas, at, scale) {
            paint(canvas, run, colors[usize::from(shade)], 1.0);
        }
    }
}

/// Draws one of a picture's runs.
#[inline]
pub(super) fn paint(canvas: &mut Canvas, run: Rect, color: Color, opacity: f32) {
    (run.y..run.bottom()).for_each(|y| canvas.span(run.x, y, run.w, color, opacity));
}
