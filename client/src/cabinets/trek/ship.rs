//! The ship as it is drawn: how it turns, and how it breaks up.

use std::f32::consts::{PI, TAU};

use arcade_games::trek::{Heading, PIXEL, Vector};

use super::camera::pixels;
use super::craft::{self, Pose};
use super::effects::Explosion;
use crate::draw::{Canvas, Point, SCREEN};
use crate::ui::Scene;

pub(super) const CENTRE: Point = Point::new(SCREEN.w as f32 / 2.0, SCREEN.h as f32 / 2.0);
/// The time constants with which the picture follows the ship's heading, and its speed.
const TURN_SECONDS: f32 = 0.045;
const SPOOL_SECONDS: f32 = 0.15;
/// The ship's last explosions: their delays in seconds, offsets and radii.
const WRECK: [(f32, Point, f32); 4] = [
    (0.0, Point::new(0.0, 0.0), 26.0),
    (0.1, Point::new(-18.0, 12.0), 18.0),
    (0.2, Point::new(17.0, -10.0), 18.0),
    (0.32, Point::new(0.0, 0.0), 46.0),
];

/// The ship's heading, motion and thrust, smoothed over time: the rules change them in jumps.
#[derive(Clone, Copy)]
pub(super) struct SmoothedShip {
    pub(super) angle: f32,
    /// Pixels in a tick.
    pub(super) motion: Point,
    /// From 0 to 1.
    pub(super) thrust: f32,
    clock: f32,
}

impl SmoothedShip {
    /// Eases `shown` towards this heading, velocity and thrust.
    pub(super) fn follow(
        shown: &mut Option<Self>,
        scene: &Scene,
        heading: Heading,
        velocity: Vector,
        thrust: f32,
    ) -> Self {
        let running = if scene.ended.is_none() { 1.0 } else { 0.0 };
        let (angle, motion) = (pixels(heading.vector()).angle(), pixels(velocity) * running);
        let goal = Self { angle, motion, thrust: thrust * running, clock: scene.clock };
        *shown.insert(shown.map_or(goal, |was| was.eased_to(goal)))
    }

    fn eased_to(self, goal: Self) -> Self {
        let closed = |seconds: f32| 1.0 - (-(goal.clock - self.clock).abs() / seconds).exp();
        let short_turn = (goal.angle - self.angle + PI).rem_euclid(TAU) - PI;
        Self {
            angle: (self.angle + short_turn * closed(TURN_SECONDS)).rem_euclid(TAU),
            motion: self.motion + (goal.motion - self.motion) * closed(SPOOL_SECONDS),
            thrust: self.thrust + (goal.thrust - self.thrust) * closed(SPOOL_SECONDS),
            clock: goal.clock,
        }
    }
}

/// Draws the sight that marks a laser's `reach`, which is in the units of the rules.
pub(super) fn draw_sight(canvas: &mut Canvas, pose: Pose, reach: i32) {
    let (ahead, gold) = (Point::towards(pose.angle), canvas.hues.gold);
    let tip = pose.at + ahead * (reach / PIXEL) as f32;
    for side in [-4.0, 4.0] {
        canvas.line(tip, tip - ahead * 4.0 + ahead.turned_right() * side, 1.0, gold, 0.8);
    }
}

/// The ship burns, `age` seconds after the end. Its hull stays, for the result's picture of it.
pub(super) fn draw_wreck(canvas: &mut Canvas, pose: Pose, age: f32, is_calm: bool) {
    let (last_delay, ..) = WRECK[WRECK.len() - 1];
    craft::draw_ship(canvas, pose, 0.0, (age / last_delay).min(0.7), 0.0);
    for (seed, (delay, offset, radius)) in (0..).zip(WRECK) {
        Explosion { at: pose.at + offset, radius, seed, is_calm }.draw(canvas, age - delay);
    }
}
