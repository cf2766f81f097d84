//! From places in the galaxy to pixels on the screen.

use arcade_games::trek::{GALAXY, PIXEL, Vector};

use crate::draw::Point;

pub(super) const GALAXY_PIXELS: Point = pixels(GALAXY);

pub(super) const fn pixels(vector: Vector) -> Point {
    Point::new(vector.x as f32 / PIXEL as f32, vector.y as f32 / PIXEL as f32)
}

/// The place that lies `progress` of the short way from `before` to `now`.
pub(super) fn between(before: Vector, now: Vector, progress: f32) -> Point {
    pixels(now) - pixels(before.offset_to(now)) * (1.0 - progress)
}

#[derive(Clone, Copy)]
pub(super) struct Camera {
    /// The place in the galaxy that it follows.
    pub(super) eye: Point,
    /// Where that place is on the screen.
    pub(super) centre: Point,
}

impl Camera {
    /// Where a place in the galaxy is on the screen.
    pub(super) fn project(self, place: Point) -> Point {
        self.project_far(place, 1.0)
    }

    /// The same for a layer that passes at `parallax` of the ship's pace. The layer is a galaxy
    /// shrunk by as much, so it has no seam where the ship wraps.
    pub(super) fn project_far(self, place: Point, parallax: f32) -> Point {
        let short_way =
            |offset: f32, side: f32| (offset + side / 2.0).rem_euclid(side) - side / 2.0;
        let (offset, side) = (place - self.eye, GALAXY_PIXELS);
        self.centre
            + Point::new(short_way(offset.x, side.x), short_way(offset.y, side.y)) * parallax
    }
}
