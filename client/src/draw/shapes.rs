//! Lines, discs and rings with hard edges. Their cost grows with their size, on screen or not.

use std::ops::{Add, Mul, Sub};

use super::{Canvas, Color, Rect};

/// A place or an offset, in pixels and their fractions.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Point {
    pub(crate) x: f32,
    pub(crate) y: f32,
}

impl Point {
    pub(crate) const fn new(x: f32, y: f32) -> Self {
        Self { x, y }
    }

    /// A step of one pixel, `angle` radians clockwise from up.
    pub(crate) fn towards(angle: f32) -> Self {
        let (sin, cos) = angle.sin_cos();
        Self::new(sin, -cos)
    }

    /// Its direction, in radians clockwise from up.
    pub(crate) fn angle(self) -> f32 {
        self.x.atan2(-self.y)
    }

    pub(crate) fn turned_right(self) -> Self {
        Self::new(-self.y, self.x)
    }

    /// The point that lies a `share` of the way to `other`, from 0 to 1.
    pub(crate) fn lerp(self, other: Self, share: f32) -> Self {
        self + (other - self) * share
    }

    /// The nearest pixel.
    pub(crate) fn pixel(self) -> (i32, i32) {
        (nearest(self.x), nearest(self.y))
    }
}

/// `f32::round` is a call into the maths library on plain x86-64, and too slow for every pixel.
fn nearest(value: f32) -> i32 {
    (value + 0.5_f32.copysign(value)) as i32
}

impl From<(i32, i32)> for Point {
    fn from((x, y): (i32, i32)) -> Self {
        Self::new(x as f32, y as f32)
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f32> for Point {
    type Output = Self;

    fn mul(self, times: f32) -> Self {
        Self::new(self.x * times, self.y * times)
    }
}

impl Canvas {
    /// A stretch of one row. For a short one this is quicker than a rectangle.
    #[inline]
    pub(crate) fn span(&mut self, x: i32, y: i32, length: i32, color: Color, opacity: f32) {
        const SHORT: i32 = 4;
        if length > SHORT && opacity >= 1.0 {
            self.fill(Rect::new(x, y, length, 1), color);
        } else {
            (x..x + length).for_each(|x| self.dot(x, y, color, opacity));
        }
    }

    /// A line of at least one pixel's width and length. No pixel is covered twice.
    pub(crate) fn line(&mut self, from: Point, to: Point, width: f32, color: Color, opacity: f32) {
        let way = to - from;
        let (major, is_flat) = (way.x.abs().max(way.y.abs()), way.x.abs() >= way.y.abs());
        let step = if major > 0.0 { way * major.recip() } else { way };
        // It is drawn in upright or level slices, which must be longer where it slants.
        let slice = nearest(width * (step.x * step.x + step.y * step.y).sqrt()).max(1);
        for along in 0..=nearest(major) {
            let (x, y) = (from + step * along as f32).pixel();
            for across in -slice / 2..slice - slice / 2 {
                let (x, y) = if is_flat { (x, y + across) } else { (x + across, y) };
                self.dot(x, y, color, opacity);
            }
        }
    }

    pub(crate) fn disc(&mut self, centre: Point, radius: f32, color: Color, opacity: f32) {
        self.ring(centre, radius, radius + 1.0, color, opacity);
    }

    /// The outer `width` pixels of a disc.
    pub(crate) fn ring(&mut self, at: Point, radius: f32, width: f32, color: Color, opacity: f32) {
        let ((x, y), reach) = (at.pixel(), radius as i32);
        let bounds = Rect::new(x - reach, y - reach, 2 * reach + 1, 2 * reach + 1);
        if opacity <= 0.0 || !self.shows(bounds) {
            return;
        }
        for row in -reach..=reach {
            let half_chord = |radius: f32| match radius * radius - (row * row) as f32 {
                square if square >= 0.0 && radius > 0.0 => square.sqrt() as i32,
                _ => -1,
            };
            let (hole, end) = (half_chord(radius - width), half_chord(radius));
            if hole < 0 {
                self.span(x - end, y + row, 2 * end + 1, color, opacity);
            } else {
                self.span(x - end, y + row, end - hole, color, opacity);
                self.span(x + hole + 1, y + row, end - hole, color, opacity);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::draw::{NIGHT, TEXT};

    /// How many pixels `draw` covers, at half opacity. Each must be covered only once.
    fn covered(draw: impl FnOnce(&mut Canvas)) -> usize {
        let mut canvas = Canvas::new();
        draw(&mut canvas);
        let changed = canvas.rgba().chunks(4).filter(|pixel| pixel[..3] != NIGHT.0);
        changed.inspect(|pixel| assert_eq!(pixel[..3], NIGHT.mix(TEXT, 0.5).0)).count()
    }

    #[test]
    fn shapes_cover_each_of_their_pixels_once() {
        let at = Point::new(20.0, 20.0);
        assert_eq!(covered(|canvas| canvas.line(at, at, 1.0, TEXT, 0.5)), 1);
        assert_eq!(covered(|c| c.line(at, Point::new(29.0, 20.0), 3.0, TEXT, 0.5)), 30);
        assert_eq!(covered(|c| c.line(at, Point::new(-9.0, -9.0), 1.0, TEXT, 0.5)), 21);
        assert_eq!(covered(|canvas| canvas.disc(at, 2.0, TEXT, 0.5)), 13);
        assert_eq!(covered(|canvas| canvas.ring(at, 2.0, 1.0, TEXT, 0.5)), 13 - 5);
    }
}
