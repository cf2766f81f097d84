//! Where the picture lies in a window, and enlarging it without a graphics card.
//!
//! Each pixel of the picture becomes a square of one size. A pixel of the window that lies across
//! two squares mixes them by its share of each, so edges stay sharp and no line is wider than another.

use winit::dpi::{PhysicalPosition, PhysicalSize};

use crate::draw::{HEIGHT, WIDTH};

/// The whole of a pixel, as a share.
const WHOLE: u32 = 256;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Scaling {
    /// As large as fits.
    #[default]
    Fill,
    /// The largest whole number that fits. A window that is too small shows the middle.
    Integer,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Placement {
    pub(super) window: PhysicalSize<u32>,
    scale: f64,
    left: f64,
    top: f64,
}

/// What a column or a row of the window shows: one of the picture's, and a share of the next.
type Source = Option<(usize, u32)>;

impl Placement {
    pub(super) fn new(window: PhysicalSize<u32>, scaling: Scaling) -> Self {
        let PhysicalSize::<f64> { width, height } = window.cast();
        let fitting = (width / f64::from(WIDTH)).min(height / f64::from(HEIGHT));
        let scale = if scaling == Scaling::Fill { fitting } else { fitting.floor().max(1.0) };
        let margin = |window: f64, picture: u32| {
            let half = (window - f64::from(picture) * scale) / 2.0;
            if scale.fract() == 0.0 { half.trunc() } else { half }
        };
        Self { window, scale, left: margin(width, WIDTH), top: margin(height, HEIGHT) }
    }

    pub(super) fn is_integer(self) -> bool {
        self.scale.fract() == 0.0
    }

    pub(super) fn to_picture(self, at: PhysicalPosition<f64>) -> (i32, i32) {
        let along = |at: f64, margin: f64| ((at - margin) / self.scale).floor() as i32;
        (along(at.x, self.left), along(at.y, self.top))
    }

    pub(super) fn to_window(self, x: i32, y: i32) -> PhysicalPosition<f64> {
        let along = |at: i32, margin: f64| margin + f64::from(at) * self.scale;
        PhysicalPosition::new(along(x, self.left), along(y, self.top))
    }

    /// Scales `rgba` into `target`, whose pixels are `0x00RRGGBB`, with black around it.
    pub(super) fn enlarge(self, rgba: &[u8], target: &mut [u32]) {
        let PhysicalSize { width, height } = self.window;
        let columns: Vec<Source> = (0..width).map(|x| self.source(x, self.left, WIDTH)).collect();
        let widen = |y: usize, line: &mut Vec<u32>| {
            let row = &rgba.as_chunks::<4>().0[y * WIDTH as usize..][..WIDTH as usize];
            let color = |x: usize| u32::from_be_bytes(row[x]) >> 8;
            line.clear();
            line.extend(columns.iter().map(|&column| match column {
                None => 0,
                Some((x, 0)) => color(x),
                Some((x, share)) => mix(color(x), color(x + 1), share),
            }));
        };
        let (mut upper, mut lower, mut widened) = (Vec::new(), Vec::new(), None);
        for (y, row) in (0..height).zip(target.chunks_exact_mut(width as usize)) {
            let Some((y, share)) = self.source(y, self.top, HEIGHT) else {
                row.fill(0);
                continue;
            };
            if widened.replace(y) != Some(y) {
                widen(y, &mut upper);
            }
            if share == 0 {
                row.copy_from_slice(&upper);
                continue;
            }
            widen(y + 1, &mut lower);
            let mixed = upper.iter().zip(&lower).map(|(&a, &b)| mix(a, b, share));
            row.iter_mut().zip(mixed).for_each(|(pixel, color)| *pixel = color);
            std::mem::swap(&mut upper, &mut lower);
            widened = Some(y + 1);
        }
    }

    fn source(self, at: u32, margin: f64, length: u32) -> Source {
        let (start, length) = (f64::from(at) - margin, f64::from(length));
        let first = (start / self.scale).floor().clamp(0.0, length - 1.0);
        let beyond =
            if first + 1.0 < length { start + 1.0 - (first + 1.0) * self.scale } else { 0.0 };
        let share = (beyond.clamp(0.0, 1.0) * f64::from(WHOLE)).round() as u32;
        (0.0..length * self.scale).contains(&(start + 0.5)).then_some((first as usize, share))
    }
}

fn mix(a: u32, b: u32, share: u32) -> u32 {
    let lanes = |mask: u32| (((a & mask) * (WHOLE - share) + (b & mask) * share) / WHOLE) & mask;
    lanes(0xFF_00FF) | lanes(0xFF00)
}

#[cfg(test)]
mod tests {
    use super::Scaling::{Fill, Integer};
    use super::*;

    fn enlarged(placement: Placement, color: impl Fn(i32, i32) -> u32) -> Vec<u32> {
        let pixels = (0..HEIGHT as i32).flat_map(|y| (0..WIDTH as i32).map(move |x| (x, y)));
        let rgba: Vec<u8> = pixels.flat_map(|(x, y)| (color(x, y) << 8).to_be_bytes()).collect();
        let mut target = vec![7; (placement.window.width * placement.window.height) as usize];
        placement.enlarge(&rgba, &mut target);
        target
    }

    #[test]
    fn a_whole_scale_shows_square_pixels_where_the_pointer_finds_them() {
        let color = |x: i32, y: i32| (1 << 22 | y << 10 | x) as u32;
        for (width, height, scaling, scale) in [
            (1, 1, Integer, 1.0),
            (301, 900, Integer, 1.0),
            (1270, 700, Integer, 1.0),
            (1281, 777, Integer, 2.0),
            (1999, 1080, Fill, 3.0),
        ] {
            let placement = Placement::new(PhysicalSize::new(width, height), scaling);
            assert_eq!(placement.scale, scale);
            for (index, pixel) in (0..).zip(enlarged(placement, color)) {
                let at = PhysicalPosition::new(index % width, index / width);
                let (x, y) = placement.to_picture(at.cast());
                assert_eq!(pixel, if crate::draw::SCREEN.contains(x, y) { color(x, y) } else { 0 });
            }
        }
    }

    #[test]
    fn a_filled_window_shows_every_line_equally_wide_with_at_most_one_mixed_pixel_an_edge() {
        for (width, height) in [(1270, 700), (1366, 768), (901, 1003)] {
            let placement = Placement::new(PhysicalSize::new(width, height), Fill);
            assert_eq!(placement.left.min(placement.top).round(), 0.0);
            let (width, height) = (width as usize, height as usize);
            let across = enlarged(placement, |x, _| if x % 4 == 1 { 0xFF } else { 0 });
            let down = enlarged(placement, |_, y| if y % 4 == 1 { 0xFF } else { 0 });
            let column: Vec<_> = down.into_iter().skip(width / 2).step_by(width).collect();
            for (cut, count) in [(&across[height / 2 * width..][..width], WIDTH), (&column, HEIGHT)]
            {
                let lines: Vec<_> = cut.split(|&c| c == 0).filter(|run| !run.is_empty()).collect();
                assert_eq!(lines.len(), count as usize / 4);
                for line in lines {
                    let breadth = f64::from(line.iter().sum::<u32>()) / 255.0;
                    assert!((breadth - placement.scale).abs() < 0.02, "{line:?}");
                    assert!(line.iter().filter(|&&blue| blue < 0xFF).count() <= 2, "{line:?}");
                }
            }
        }
    }

    #[test]
    fn a_window_smaller_than_the_picture_is_filled_too() {
        for (width, height) in [(1, 1), (320, 180), (333, 700)] {
            let placement = Placement::new(PhysicalSize::new(width, height), Fill);
            let pixels = enlarged(placement, |_, _| 0x10_2030);
            assert_eq!(pixels[(height / 2 * width) as usize], 0x10_2030);
            assert!(pixels.iter().all(|pixel| [0, 0x10_2030].contains(pixel)));
        }
    }
}
