//! The nebula and the planets, each worked out once from noise.

use std::sync::LazyLock;

use arcade_games::Dice;

use super::bitmap::Bitmap;
use crate::draw::{Canvas, Color, INK, Point, Rect, SCREEN, opaque};

/// The nebula's pixels are this many of the screen's.
const NEBULA_GRAIN: usize = 2;
const NEBULA_WIDTH: usize = SCREEN.w as usize / NEBULA_GRAIN;
const NEBULA_HEIGHT: usize = SCREEN.h as usize / NEBULA_GRAIN;
/// How much of its hue each shade of the nebula has.
const NEBULA_SHADES: [f32; 7] = [0.0, 0.03, 0.055, 0.085, 0.115, 0.15, 0.19];
/// The same for a planet, from its night side on. They are dim, so that ships stand out on them.
const PLANET_SHADES: [f32; 6] = [0.05, 0.12, 0.2, 0.3, 0.41, 0.54];

/// Rows of shades. It has too many runs to be quick as a [`Bitmap`].
static NEBULA: LazyLock<Vec<[u8; NEBULA_WIDTH]>> = LazyLock::new(|| {
    let clouds = Clouds::new(11);
    let shade = |x: usize, y: usize| {
        let (u, v) = (x as f32 / NEBULA_WIDTH as f32, y as f32 / NEBULA_HEIGHT as f32);
        let shade = ((clouds.at(u + v, v) - 0.46) * 20.0).floor() + 1.0;
        (shade as u8).min(NEBULA_SHADES.len() as u8 - 1)
    };
    (0..NEBULA_HEIGHT).map(|y| std::array::from_fn(|x| shade(x, y))).collect()
});

static GIANT: LazyLock<Bitmap> = LazyLock::new(|| {
    const RADIUS: f32 = 36.0;
    let clouds = Clouds::new(3);
    Bitmap::new(Rect::default().centred(160, 80), |x, y| {
        let at = Point::new(x as f32, y as f32) * RADIUS.recip();
        let (along, across) = (at.x * 0.95 - at.y * 0.3, at.x * 0.3 + at.y * 0.95);
        let bands = (across * 11.0 + clouds.at(along * 0.2, across * 0.5) * 7.0).sin();
        let globe = daylight(at).map(|light| light * (0.88 + 0.14 * bands));
        let orbit = along.hypot(across * 4.0);
        let is_ring = (1.3..1.68).contains(&orbit) || (1.78..2.05).contains(&orbit);
        let is_seen = is_ring && (across > 0.0 || globe.is_none());
        let ring = is_seen.then_some(1.25 - 0.33 * orbit - 0.08 * along);
        ring.or(globe).map(|light| planet_shade(light, x, y))
    })
});

static WORLD: LazyLock<Bitmap> = LazyLock::new(|| {
    const RADIUS: f32 = 44.5;
    let clouds = Clouds::new(8);
    Bitmap::new(Rect::default().centred(92, 92), |x, y| {
        let at = Point::new(x as f32, y as f32) * RADIUS.recip();
        let is_land = clouds.at(at.x * 0.3, at.y * 0.4) > 0.53;
        let first_shade = if is_land { PLANET_SHADES.len() as u8 } else { 0 };
        daylight(at).map(|light| first_shade + planet_shade(light, x, y))
    })
});

/// Fills the screen with the nebula, which repeats every screen, with a corner at `corner`.
pub(super) fn draw_nebula(canvas: &mut Canvas, corner: Point, hue: Color) {
    if !canvas.is_on() {
        return;
    }
    let (blue, (x, y)) = (canvas.hues.blue, corner.pixel());
    let colors = NEBULA_SHADES.map(|share| INK.mix(blue.mix(hue, 0.35 + share * 4.0), share));
    let grains = colors.map(|color| [opaque(color); NEBULA_GRAIN]);
    let left = x.rem_euclid(SCREEN.w);
    for (top, shades) in (y..).step_by(NEBULA_GRAIN).zip(NEBULA.iter()) {
        let row = shades.map(|shade| grains[usize::from(shade)]);
        for y in (top..).take(NEBULA_GRAIN) {
            for x in [left, left - SCREEN.w] {
                canvas.paste(x, y.rem_euclid(SCREEN.h), row.as_flattened());
            }
        }
    }
}

/// A gas giant with rings.
pub(super) fn draw_giant(canvas: &mut Canvas, at: Point, scale: i32, hue: Color) {
    let colors = planet_colors(canvas, hue);
    GIANT.draw(canvas, at.pixel(), scale, &colors);
}

/// The academy's world of sea and land.
pub(super) fn draw_world(canvas: &mut Canvas, at: Point, scale: i32) {
    let colors = [canvas.hues.blue, canvas.hues.green].map(|hue| planet_colors(canvas, hue));
    WORLD.draw(canvas, at.pixel(), scale, colors.as_flattened());
}

/// Shadows lean to violet.
fn planet_colors(canvas: &Canvas, hue: Color) -> [Color; PLANET_SHADES.len()] {
    PLANET_SHADES.map(|share| INK.mix(canvas.hues.violet.mix(hue, 0.3 + share * 1.3), share))
}

/// How bright a ball of radius 1 is at `at`, lit from the top left; `None` beside it.
fn daylight(at: Point) -> Option<f32> {
    let depth = 1.0 - at.x * at.x - at.y * at.y;
    (depth > 0.0).then(|| 0.1 + 0.55 * depth.sqrt() - 0.55 * at.x - 0.45 * at.y)
}

fn planet_shade(light: f32, x: i32, y: i32) -> u8 {
    let most = PLANET_SHADES.len() as u8 - 1;
    ((light * f32::from(most) + 0.4 * dither(x, y)) as u8).min(most)
}

/// 0 and 1 in a checkerboard, which softens the edge between two shades.
fn dither(x: i32, y: i32) -> f32 {
    ((x + y) & 1) as f32
}

/// Smooth noise from 0 to 1, which repeats every 1 in both directions.
struct Clouds([[f32; Self::SIDE]; Self::SIDE]);

impl Clouds {
    const SIDE: usize = 32;
    /// The cells across, and the weight, of each layer of detail.
    const OCTAVES: [(usize, f32); 4] = [(3, 0.5), (7, 0.27), (15, 0.15), (Self::SIDE, 0.08)];

    fn new(seed: u64) -> Self {
        let mut dice = Dice::new(seed);
        Self(std::array::from_fn(|_| std::array::from_fn(|_| super::sky::fraction(&mut dice))))
    }

    fn at(&self, u: f32, v: f32) -> f32 {
        let octave = |(cells, weight): (usize, f32)| {
            let [(left, right, x), (top, bottom, y)] = [u, v].map(|part| {
                let place = part.rem_euclid(1.0) * cells as f32;
                let (cell, share) = (place as usize, place.fract());
                (cell % cells, (cell + 1) % cells, share * share * (3.0 - 2.0 * share))
            });
            let row = |row: usize| self.0[row][left] * (1.0 - x) + self.0[row][right] * x;
            weight * (row(top) * (1.0 - y) + row(bottom) * y)
        };
        Self::OCTAVES.into_iter().map(octave).sum()
    }
}
