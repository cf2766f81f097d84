//! The two lasers: a thin gold line, and a wide blue one wound with a spiral.

use arcade_games::trek::Laser;

use crate::draw::{Canvas, Point, TEXT};

/// The pixels between two points of the spiral, and the radians that it turns between them.
const SPIRAL_STEP: (f32, f32) = (4.0, 0.55);

/// Draws a beam. `age` runs from 0, when it is fired, to 1.
pub(super) fn draw(canvas: &mut Canvas, laser: Laser, from: Point, to: Point, age: f32) {
    // It kills for as long as it lasts, so it stays bright until near its end.
    let (hues, strength) = (canvas.hues, 1.0 - age * age * age);
    let (halo, body, width) = match laser {
        Laser::Standard => (hues.orange, hues.gold, 2.6 * strength),
        Laser::Blast => (hues.blue, hues.cyan, 8.0 * strength),
    };
    for (times, color, opacity) in [(2.4, halo, 0.35), (1.0, body, 0.95), (0.4, TEXT, 1.0)] {
        canvas.line(from, to, width * times, color, opacity * strength);
        canvas.disc(to, width * times * 0.7 + 1.0, color, opacity * strength);
    }
    if laser == Laser::Blast {
        draw_spiral(canvas, from, to, age);
    }
}

fn draw_spiral(canvas: &mut Canvas, from: Point, to: Point, age: f32) {
    let (way, (spacing, turn)) = (to - from, SPIRAL_STEP);
    let ahead = Point::towards(way.angle());
    let point = |step: i32| {
        // It opens out from the ship, and spreads as it fades.
        let width = (9.0 + 12.0 * age) * (step as f32 / 12.0).min(1.0);
        let swing = (step as f32 * turn - age * 9.0).sin() * width;
        (from + ahead * (step as f32 * spacing), ahead.turned_right() * swing)
    };
    let (color, opacity) = (canvas.hues.cyan.lighter(), 1.0 - age * age);
    for step in 0..(way.x.hypot(way.y) / spacing) as i32 {
        let ((start, out), (end, next_out)) = (point(step), point(step + 1));
        canvas.line(start + out, end + next_out, 1.0, color, opacity);
        canvas.line(start - out, end - next_out, 1.0, color, opacity * 0.5);
    }
}
