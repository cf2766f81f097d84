//! The radar: the whole galaxy around the ship. A pod is a cross, and an invader a square.

use arcade_games::trek::{Heading, Vector};

use super::camera::{GALAXY_PIXELS, pixels};
use crate::draw::{Canvas, Color, EDGE, INK, Point, Rect, SCREEN, TEXT};
use crate::ui::HINT_BAR_HEIGHT;

/// The galaxy's pixels in one of the radar's.
const SHRINK: i32 = 24;
const SIZE: (i32, i32) = (GALAXY_PIXELS.x as i32 / SHRINK + 5, GALAXY_PIXELS.y as i32 / SHRINK + 6);
pub(super) const AREA: Rect =
    Rect::new(SCREEN.w - SIZE.0 - 5, SCREEN.h - HINT_BAR_HEIGHT - SIZE.1 - 5, SIZE.0, SIZE.1);

pub(super) fn draw(
    canvas: &mut Canvas,
    ship: Vector,
    heading: Heading,
    invaders: impl Iterator<Item = Vector>,
    pods: impl Iterator<Item = Vector>,
) {
    let centre = Point::from((AREA.middle(), AREA.y + AREA.h / 2));
    let blip =
        |place: Vector| (centre + pixels(ship.offset_to(place)) * (1.0 / SHRINK as f32)).pixel();
    draw_frame(canvas, AREA);
    canvas.outline(AREA.centred(SCREEN.w / SHRINK + 1, SCREEN.h / SHRINK), EDGE);
    invaders.for_each(|place| draw_invader(canvas, blip(place)));
    pods.for_each(|place| draw_cross(canvas, blip(place), canvas.hues.green));
    canvas.line(centre, centre + pixels(heading.vector()) * 4.0, 1.0, TEXT, 0.7);
    canvas.disc(centre, 1.5, TEXT, 1.0);
}

/// A sample of the radar, for help and the key.
pub(super) fn draw_legend(canvas: &mut Canvas, (x, y): (i32, i32)) {
    draw_frame(canvas, Rect::around((x, y), 21, 17));
    draw_cross(canvas, (x - 4, y - 1), canvas.hues.green);
    draw_invader(canvas, (x + 4, y + 2));
}

fn draw_frame(canvas: &mut Canvas, area: Rect) {
    canvas.wash(area, INK, 0.6);
    canvas.outline(area, canvas.hues.cyan.darker().darker());
}

fn draw_invader(canvas: &mut Canvas, (x, y): (i32, i32)) {
    canvas.fill(Rect::new(x, y, 2, 2), canvas.hues.red);
}

fn draw_cross(canvas: &mut Canvas, (x, y): (i32, i32), color: Color) {
    canvas.fill(Rect::new(x - 2, y, 5, 1), color);
    canvas.fill(Rect::new(x, y - 2, 1, 5), color);
}
