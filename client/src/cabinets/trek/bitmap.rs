//! Pictures that are worked out once, and kept as runs of one shade.

use crate::draw::{Canvas, Color, Rect};

/// A stretch of one row.
struct Span {
    x: i16,
    y: i16,
    length: i16,
    shade: u8,
}

/// Its shades get their colours when it is drawn, so it follows the player's palette.
pub(super) struct Bitmap {
    area: Rect,
    spans: Vec<Span>,
}

impl Bitmap {
    /// The picture that has `shade(x, y)` at each pixel of `area`, and is clear where that is `None`.
    pub(super) fn new(area: Rect, shade: impl Fn(i32, i32) -> Option<u8>) -> Self {
        let mut spans = Vec::new();
        for y in area.y..area.bottom() {
            let row: Vec<_> = (area.x..area.right()).map(|x| shade(x, y)).collect();
            let mut x = area.x as i16;
            for span in row.chunk_by(PartialEq::eq) {
                let length = span.len() as i16;
                spans.extend(span[0].map(|shade| Span { x, y: y as i16, length, shade }));
                x += length;
            }
        }
        Self { area, spans }
    }

    /// Each run's place and shade, with the picture's origin at `x`, `y`. There are none if the
    /// canvas would show none.
    pub(super) fn spans(
        &self,
        canvas: &Canvas,
        (x, y): (i32, i32),
        scale: i32,
    ) -> impl Iterator<Item = (Rect, u8)> + use<'_> {
        let place = move |part: Rect| {
            Rect::new(x + part.x * scale, y + part.y * scale, part.w * scale, part.h * scale)
        };
        let spans = if canvas.shows(place(self.area)) { &self.spans[..] } else { &[] };
        spans.iter().map(move |span| {
            (place(Rect::new(span.x.into(), span.y.into(), span.length.into(), 1)), span.shade)
        })
    }

    /// Draws a picture whose shades are positions in `colors`.
    pub(super) fn draw(&self, canvas: &mut Canvas, at: (i32, i32), scale: i32, colors: &[Color]) {
        for (span, shade) in self.spans(canvas, at, scale) {
            paint(canvas, span, colors[usize::from(shade)], 1.0);
        }
    }
}

/// Draws one of a picture's runs.
#[inline]
pub(super) fn paint(canvas: &mut Canvas, span: Rect, color: Color, opacity: f32) {
    (span.y..span.bottom()).for_each(|y| canvas.span(span.x, y, span.w, color, opacity));
}
