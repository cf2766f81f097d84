//! The background: a nebula, two planets, and layers of stars that streak with speed.

use arcade_games::Dice;

use super::camera::{Camera, GALAXY_PIXELS};
use super::scenery;
use crate::draw::{Canvas, Color, Point, SCREEN, TEXT};

struct Layer {
    /// Its share of the ship's pace. From a third up, a layer is as large as the screen.
    parallax: f32,
    stars: u32,
    brightness: f32,
}

/// The galaxy is three screens wide, so at this pace the nebula repeats every screen.
const NEBULA_PARALLAX: f32 = 1.0 / 3.0;
const PLANET_PARALLAX: f32 = 0.6;
const BEHIND_PLANETS: [Layer; 2] = [
    Layer { parallax: NEBULA_PARALLAX, stars: 150, brightness: 0.6 },
    Layer { parallax: 0.55, stars: 170, brightness: 1.0 },
];
const BEFORE_PLANETS: [Layer; 2] = [
    Layer { parallax: 1.0, stars: 230, brightness: 1.3 },
    Layer { parallax: 1.6, stars: 260, brightness: 0.8 },
];
/// Places in the galaxy. The world is in view at the start.
const WORLD: Point = Point::new(600.0, 670.0);
const GIANT: Point = Point::new(1480.0, 230.0);
/// A streak is this many pixels long for each square of the pixels that its star moves in a tick.
const STREAK: f32 = 1.7;
/// The share of stars that twinkle with a cross of light.
const BRIGHT_SHARE: f32 = 0.1;

/// A number from 0 up to 1.
pub(super) fn fraction(dice: &mut Dice) -> f32 {
    const STEPS: u32 = 1 << 16;
    dice.roll(STEPS) as f32 / STEPS as f32
}

pub(super) struct Sky {
    pub(super) camera: Camera,
    /// The ship's motion in a tick.
    pub(super) motion: Point,
    /// The nebula's colour.
    pub(super) hue: Color,
    pub(super) clock: f32,
}

impl Sky {
    pub(super) fn draw(&self, canvas: &mut Canvas) {
        self.draw_around(canvas, |canvas| {
            scenery::draw_world(canvas, self.camera.project_far(WORLD, PLANET_PARALLAX), 1);
            let giant = self.camera.project_far(GIANT, PLANET_PARALLAX);
            scenery::draw_giant(canvas, giant, 1, canvas.hues.orange);
        });
    }

    /// Draws the sky with `planets` in place of its own.
    pub(super) fn draw_around(&self, canvas: &mut Canvas, planets: impl FnOnce(&mut Canvas)) {
        let corner = self.camera.project_far(Point::default(), NEBULA_PARALLAX);
        scenery::draw_nebula(canvas, corner, self.hue);
        BEHIND_PLANETS.iter().for_each(|layer| self.draw_stars(canvas, layer));
        planets(canvas);
        BEFORE_PLANETS.iter().for_each(|layer| self.draw_stars(canvas, layer));
    }

    fn draw_stars(&self, canvas: &mut Canvas, layer: &Layer) {
        let (hues, step) = (canvas.hues, self.motion * layer.parallax);
        let tints = [TEXT, TEXT, hues.cyan.lighter(), hues.blue.lighter(), hues.gold.lighter()];
        let streak = step * (step.x.hypot(step.y) * STREAK);
        let (width, height) = (GALAXY_PIXELS * layer.parallax).pixel();
        // Whole pixels, so that all of a layer steps at once and its pattern holds still.
        let (left, top) = self.camera.project_far(Point::default(), layer.parallax).pixel();
        // A star wraps as far from the screen as it can, so that its streak slides out of view.
        let field = SCREEN.centred(width, height);
        let sight = SCREEN.inset(-(streak.x.hypot(streak.y) as i32));
        let mut dice = Dice::new(layer.stars.into());
        for color in tints.into_iter().cycle().take(layer.stars as usize) {
            let [x, y] = [width, height].map(|side| dice.roll(side as u32) as i32);
            let dimness = fraction(&mut dice);
            let column = (x + left - field.x).rem_euclid(width) + field.x;
            let row = (y + top - field.y).rem_euclid(height) + field.y;
            if !sight.contains(column, row) {
                continue;
            }
            let light = layer.brightness * (1.0 - 0.6 * dimness);
            let at = Point::new(column as f32, row as f32);
            canvas.line(at, at + streak, 1.0, color, light * 0.3);
            canvas.line(at, at + streak * 0.4, 1.0, color, light * 0.4);
            canvas.dot(column, row, color, light);
            if dimness < BRIGHT_SHARE {
                let twinkle = light * (0.4 + 0.2 * (self.clock * 2.0 + x as f32).sin());
                for (right, down) in [(1, 0), (-1, 0), (0, 1), (0, -1)] {
                    canvas.dot(column + right, row + down, color, twinkle);
                }
            }
        }
    }
}
