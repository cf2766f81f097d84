//! The buffer, and plain shapes. Everything is clipped, so any coordinates are safe.

use super::content::{Content, Role};
use super::geometry::{HEIGHT, Rect, SCREEN, WIDTH};
use super::palette::{Color, Hues, INK, NIGHT, weight};
use super::unifont::Unifont;

pub(crate) struct Canvas {
    pixels: Vec<[u8; 4]>,
    clip: Rect,
    pub(crate) hues: Hues,
    pub(crate) unifont: Unifont,
    /// What has been drawn since [`Self::switch`], as text.
    pub(crate) content: Content,
}

/// A small picture that is ready to be laid over others.
pub(crate) struct Stamp {
    width: i32,
    height: i32,
    /// Premultiplied alpha: each byte under it becomes `(byte * kept + added) / 256`.
    kept: Vec<u16>,
    added: Vec<u16>,
}

impl Stamp {
    /// It is clear where `color(x, y)` is `None`.
    pub(super) fn new(
        width: i32,
        height: i32,
        opacity: f32,
        color: impl Fn(i32, i32) -> Option<Color>,
    ) -> Self {
        let (mut kept, mut added) = (Vec::new(), Vec::new());
        for color in (0..width * height).map(|index| color(index % width, index / width)) {
            let (bytes, weight) = color.map_or(([0; 4], 0), |c| (opaque(c), weight(opacity)));
            kept.extend([256 - weight; 4]);
            added.extend(bytes.map(|byte| u16::from(byte) * weight));
        }
        Self { width, height, kept, added }
    }
}

/// A colour as a pixel of the buffer.
pub(crate) fn opaque(Color([r, g, b]): Color) -> [u8; 4] {
    [r, g, b, u8::MAX]
}

fn blend(pixel: &mut [u8; 4], color: Color, weight: u16) {
    *pixel = opaque(Color([pixel[0], pixel[1], pixel[2]]).mix_in(color, weight));
}

impl Canvas {
    pub(crate) fn new() -> Self {
        let pixels = vec![opaque(NIGHT); (WIDTH * HEIGHT) as usize];
        let (unifont, content) = Default::default();
        Self { pixels, clip: SCREEN, hues: Hues::STANDARD, unifont, content }
    }

    pub(crate) fn rgba(&self) -> &[u8] {
        self.pixels.as_flattened()
    }

    /// While a canvas is off, drawing on it does nothing.
    pub(crate) fn switch(&mut self, on: bool) {
        self.clip = if on { SCREEN } else { Rect::default() };
        self.content.blocks.clear();
    }

    /// Makes one block of all the text that `draw` writes.
    pub(crate) fn block<T>(&mut self, role: Role, draw: impl FnOnce(&mut Self) -> T) -> T {
        let has_opened = self.content.open(role);
        let result = draw(self);
        if has_opened {
            self.content.close();
        }
        result
    }

    /// Runs `draw`, whose text says nothing new and so is left out of the content.
    pub(crate) fn decoration<T>(&mut self, draw: impl FnOnce(&mut Self) -> T) -> T {
        let was_muted = std::mem::replace(&mut self.content.is_muted, true);
        let result = draw(self);
        self.content.is_muted = was_muted;
        result
    }

    pub(crate) fn is_on(&self) -> bool {
        self.clip.w > 0
    }

    /// Whether any of `rect` would be drawn.
    pub(crate) fn shows(&self, rect: Rect) -> bool {
        rect.intersect(self.clip).w > 0
    }

    /// Runs `draw` with everything outside `rect` left alone.
    pub(crate) fn within(&mut self, rect: Rect, draw: impl FnOnce(&mut Self)) {
        let outer = self.clip;
        self.clip = rect.intersect(outer);
        draw(self);
        self.clip = outer;
    }

    /// Runs `draw` inside `rect`, and lets what was there show through: `opacity` from 0 to 1.
    pub(crate) fn with_opacity(&mut self, rect: Rect, opacity: f32, draw: impl FnOnce(&mut Self)) {
        if opacity >= 1.0 {
            return self.within(rect, draw);
        }
        let before: Vec<[u8; 4]> = self.rows(rect).flat_map(|row| row.iter().copied()).collect();
        self.within(rect, draw);
        for (pixel, [r, g, b, _]) in self.rows(rect).flatten().zip(before) {
            blend(pixel, Color([r, g, b]), weight(1.0 - opacity));
        }
    }

    fn rows(&mut self, rect: Rect) -> impl Iterator<Item = &mut [[u8; 4]]> {
        let Rect { x, y, w, h } = rect.intersect(self.clip);
        let rows = self.pixels.chunks_exact_mut(WIDTH as usize).skip(y as usize).take(h as usize);
        rows.map(move |row| &mut row[x as usize..(x + w) as usize])
    }

    /// One pixel, `opacity` from 0 to 1.
    #[inline(always)]
    pub(crate) fn dot(&mut self, x: i32, y: i32, color: Color, opacity: f32) {
        if self.clip.contains(x, y) {
            let pixel = &mut self.pixels[(y * SCREEN.w + x) as usize];
            if opacity >= 1.0 {
                *pixel = opaque(color)
            } else {
                blend(pixel, color, weight(opacity))
            }
        }
    }

    pub(crate) fn fill(&mut self, rect: Rect, color: Color) {
        self.rows(rect).for_each(|row| row.fill(opaque(color)));
    }

    /// Lays `color` over what is there, `opacity` from 0 to 1.
    pub(crate) fn wash(&mut self, rect: Rect, color: Color, opacity: f32) {
        // Bytes in a flat run, which the compiler turns into vector instructions.
        const RUN: usize = 32;
        #[inline(always)]
        fn mix(run: &mut [u8], kept: u16, added: &[u16]) {
            for (byte, added) in run.iter_mut().zip(added) {
                *byte = ((u16::from(*byte) * kept + added) >> 8) as u8;
            }
        }
        let weight = weight(opacity);
        let added = [opaque(color).map(|byte| u16::from(byte) * weight); RUN / 4];
        for row in self.rows(rect) {
            let (runs, rest) = row.as_flattened_mut().as_chunks_mut::<RUN>();
            runs.iter_mut().for_each(|run| mix(run, 256 - weight, added.as_flattened()));
            mix(rest, 256 - weight, added.as_flattened());
        }
    }

    /// Draws `stamp` with its middle at `x`, `y`.
    pub(crate) fn stamp(&mut self, x: i32, y: i32, stamp: &Stamp) {
        let area = Rect::around((x, y), stamp.width, stamp.height);
        let shown = area.intersect(self.clip);
        for (y, row) in (shown.y..).zip(self.rows(shown)) {
            let first = 4 * ((y - area.y) * area.w + shown.x - area.x) as usize;
            let layer = stamp.kept[first..].iter().zip(&stamp.added[first..]);
            for (byte, (kept, added)) in row.as_flattened_mut().iter_mut().zip(layer) {
                *byte = ((u16::from(*byte) * kept + added) >> 8) as u8;
            }
        }
    }

    /// An enlarged copy of `rect`, which is black beyond the screen. A canvas that is off gives an empty one.
    pub(crate) fn photograph(&self, rect: Rect, zoom: i32) -> Stamp {
        let rect = if self.is_on() { rect } else { Rect::default() };
        Stamp::new(rect.w * zoom, rect.h * zoom, 1.0, |x, y| {
            let (x, y) = (rect.x + x / zoom, rect.y + y / zoom);
            let pixel = SCREEN.contains(x, y).then(|| self.pixels[(y * SCREEN.w + x) as usize]);
            Some(pixel.map_or(INK, |[r, g, b, _]| Color([r, g, b])))
        })
    }

    /// A copy of `rect`, `shrink` times smaller.
    pub(crate) fn thumbnail(&self, rect: Rect, shrink: i32) -> Stamp {
        let rect = rect.intersect(SCREEN);
        Stamp::new(rect.w / shrink, rect.h / shrink, 1.0, |x, y| {
            let mut sums = [0; 3];
            for index in 0..shrink * shrink {
                let (x, y) =
                    (rect.x + x * shrink + index % shrink, rect.y + y * shrink + index / shrink);
                let pixel = self.pixels[(y * SCREEN.w + x) as usize];
                sums.iter_mut().zip(pixel).for_each(|(sum, byte)| *sum += i32::from(byte));
            }
            Some(Color(sums.map(|sum| (sum / (shrink * shrink)) as u8)))
        })
    }

    /// Copies a row of [`opaque`] pixels to `x`, `y`.
    pub(crate) fn paste(&mut self, x: i32, y: i32, pixels: &[[u8; 4]]) {
        let shown = Rect::new(x, y, pixels.len() as i32, 1).intersect(self.clip);
        for row in self.rows(shown) {
            row.copy_from_slice(&pixels[(shown.x - x) as usize..][..row.len()]);
        }
    }

    /// A filled rectangle without its corner pixels.
    pub(crate) fn pill(&mut self, rect: Rect, color: Color) {
        for y in [rect.y, rect.bottom() - 1] {
            self.fill(Rect::new(rect.x + 1, y, rect.w - 2, rect.h.min(1)), color);
        }
        self.fill(Rect::new(rect.x, rect.y + 1, rect.w, rect.h - 2), color);
    }

    /// A filled rectangle of at least 4x4, with rounder corners than a [`Self::pill`].
    pub(crate) fn rounded(&mut self, rect: Rect, color: Color) {
        for (row, cut) in [(0, 2), (1, 1), (rect.h - 2, 1), (rect.h - 1, 2)] {
            self.fill(Rect::new(rect.x + cut, rect.y + row, rect.w - 2 * cut, 1), color);
        }
        self.fill(Rect::new(rect.x, rect.y + 2, rect.w, rect.h - 4), color);
    }

    pub(crate) fn outline(&mut self, rect: Rect, color: Color) {
        rect.edges().into_iter().for_each(|edge| self.fill(edge, color));
    }

    /// A fill from `top` to `bottom`.
    pub(crate) fn gradient(&mut self, rect: Rect, top: Color, bottom: Color) {
        for row in 0..rect.h {
            let color = top.mix(bottom, row as f32 / rect.h as f32);
            self.fill(Rect { y: rect.y + row, h: 1, ..rect }, color);
        }
    }

    /// Lays an earlier picture over this one, `opacity` from 0 to 1.
    pub(crate) fn crossfade(&mut self, earlier: &[u8], opacity: f32) {
        let weight = weight(opacity);
        for (byte, &old) in self.pixels.as_flattened_mut().iter_mut().zip(earlier) {
            *byte = ((u16::from(*byte) * (256 - weight) + u16::from(old) * weight) >> 8) as u8;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::draw::TEXT;

    #[test]
    fn drawing_is_clipped_and_stays_opaque() {
        let mut canvas = Canvas::new();
        canvas.fill(Rect::new(i32::MAX, i32::MIN, i32::MAX, i32::MAX), TEXT);
        canvas.within(Rect::new(637, -5, 99, 7), |canvas| canvas.wash(SCREEN, TEXT, 0.5));
        assert_eq!(canvas.pixels.iter().filter(|&&pixel| pixel != opaque(NIGHT)).count(), 3 * 2);
        assert_eq!(canvas.pixels[639], opaque(NIGHT.mix(TEXT, 0.5)));
    }

    #[test]
    fn a_stamp_and_a_row_at_any_edge_give_what_their_dots_would() {
        let color = |x: i32, y: i32| (x != y).then_some(Color([x as u8 * 40, y as u8 * 60, 255]));
        let row: Vec<_> = (0..6).map(|x| opaque(color(x, 1).unwrap_or(TEXT))).collect();
        for (left, top) in [(-2, -1), (637, 358), (50, 50), (-9, 400)] {
            let (mut quick, mut slow) = (Canvas::new(), Canvas::new());
            quick.stamp(left + 3, top + 2, &Stamp::new(6, 4, 0.5, color));
            quick.paste(left, top + 1, &row);
            for (x, y) in (0..6).flat_map(|x| (0..4).map(move |y| (x, y))) {
                match (color(x, y), y) {
                    (color, 1) => slow.dot(left + x, top + y, color.unwrap_or(TEXT), 1.0),
                    (Some(color), _) => slow.dot(left + x, top + y, color, 0.5),
                    (None, _) => {}
                }
            }
            assert!(quick.pixels == slow.pixels, "at {left}, {top}");
        }
    }
}
