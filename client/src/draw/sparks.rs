//! Bursts of particles. Each is a function of its age, so they look the same at any frame rate.

use std::f32::consts::TAU;

use arcade_games::Dice;

use super::{Canvas, Color, Point, Rect, TEXT};

const MAX_BURSTS: usize = 48;
const SECONDS: f32 = 0.6;

struct Burst {
    at: Point,
    born: f32,
    color: Color,
    reach: f32,
    seed: u64,
}

#[derive(Default)]
pub(crate) struct Sparks {
    bursts: Vec<Burst>,
    made: u64,
}

impl Sparks {
    /// A burst at `at` that flies up to `reach` pixels. `clock` is in seconds.
    pub(crate) fn burst(&mut self, at: Point, color: Color, reach: f32, clock: f32) {
        self.bursts.retain(|burst| (0.0..SECONDS).contains(&(clock - burst.born)));
        self.made += 1;
        if self.bursts.len() < MAX_BURSTS {
            self.bursts.push(Burst { at, born: clock, color, reach, seed: self.made });
        }
    }

    /// Draws the bursts. `to_screen` turns a burst's position into pixels.
    pub(crate) fn draw(&self, canvas: &mut Canvas, clock: f32, to_screen: impl Fn(Point) -> Point) {
        for burst in &self.bursts {
            let age = (clock - burst.born) / SECONDS;
            if !(0.0..1.0).contains(&age) {
                continue;
            }
            let (Point { x, y }, mut dice) = (to_screen(burst.at), Dice::new(burst.seed));
            let mut random = || dice.roll(1000) as f32 / 1000.0;
            let color = TEXT.mix(burst.color, age * 5.0);
            for _ in 0..(6.0 + burst.reach * 0.6) as u32 {
                let (sin, cos) = (random() * TAU).sin_cos();
                let distance = burst.reach * (0.3 + 0.7 * random()) * (1.0 - (1.0 - age).powi(3));
                let size = if random() > age { 2 } else { 1 };
                let spark =
                    Rect::new((x + cos * distance) as i32, (y + sin * distance) as i32, size, size);
                canvas.wash(spark, color, 2.0 * (1.0 - age));
            }
        }
    }
}
