//! Help's notes: the rules in short, and every feature beside its picture.

use std::f32::consts::FRAC_PI_2;

use arcade_games::trek::Laser;

use super::craft::{self, Pose};
use super::{beams, radar};
use crate::draw::{Canvas, DIM, Point, Rect, Style, TEXT};

const PICTURE_WIDTH: i32 = 48;
const GAP: i32 = 5;
const SAMPLE_BEAM: Point = Point::new(16.0, 0.0);

type Picture = fn(&mut Canvas, Point);

const LEGEND: [(Picture, &str); 6] = [
    (
        |canvas, at| craft::draw_ship(canvas, Pose::new(at, FRAC_PI_2), 0.0, 0.0, 0.0),
        "Speed burns power. With none you can only turn and fire. Letting go of a diagonal keeps it.",
    ),
    (
        |canvas, at| craft::draw_invader(canvas, Pose::new(at, 0.0), 1.0, false, 0.0),
        "A kill gives 10 points and 20 power. A ram costs 50 points, and below 0 you lose. A near \
         miss makes an invader flee (!), but then it is bold for 3 seconds.",
    ),
    (
        |canvas, at| beams::draw(canvas, Laser::Standard, at - SAMPLE_BEAM, at + SAMPLE_BEAM, 0.0),
        "The laser reaches the gold sight; hold to keep firing. Aim assist bends a beam to a \
         target just ahead. A shot asked for during a reload fires after it.",
    ),
    (
        |canvas, at| {
            beams::draw(canvas, Laser::Blast, at - SAMPLE_BEAM, at + SAMPLE_BEAM * 0.6, 0.6)
        },
        "Full power costs 3, is wider and goes twice as far. Beams kill all along their line, off \
         screen too.",
    ),
    (
        |canvas, at| craft::draw_pod(canvas, at, 1, 0.0),
        "Fly over an escape pod to rescue its cadet: 25 power, but no points.",
    ),
    (
        |canvas, at| radar::draw_legend(canvas, at.pixel()),
        "The radar shows the whole galaxy, which wraps. Pods are crosses, and uncloaked invaders \
         are squares.",
    ),
];

const LEVELS: &str = "100 points win level 1. In level 2 the rate keys do nothing, and the \
    invaders come ever faster: last as long as you can. The table ranks level 2 runs by their time \
    there, then level 1 losses by their kills.";

pub(super) fn draw(canvas: &mut Canvas, mut area: Rect) {
    for (picture, words) in LEGEND {
        let height = canvas.paragraph(area.indented(PICTURE_WIDTH), words, Style::small(TEXT));
        picture(canvas, (area.x + 19, area.y + height / 2 - 3).into());
        area = area.below(height + GAP);
    }
    canvas.paragraph(area.below(2), LEVELS, Style::small(DIM.lighter()));
}
