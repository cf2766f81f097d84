//! Help's notes: the rules in short, and every feature beside its picture. The key at the start
//! has some of the same signs.

use std::f32::consts::FRAC_PI_2;

use arcade_games::trek::{Laser, PIXEL};

use super::craft::{self, Pose};
use super::{beams, radar, ship};
use crate::cabinets::legend::{self, Sign};
use crate::draw::{Canvas, DIM, Point, Rect, Style};

/// The room for a figure, which the ship fills.
const FIGURE: (i32, i32) = (44, 26);
const SAMPLE_BEAM: Point = Point::new(16.0, 0.0);

const SHIP: Sign = Sign {
    figure: |canvas, at| craft::draw_ship(canvas, Pose::new(at.into(), FRAC_PI_2), 0.0, 0.0, 0.0),
    brief: "you",
    about: "Speed burns power. With none you can only turn and fire. Letting go of a diagonal \
            keeps it.",
};
const INVADER: Sign = Sign {
    figure: |canvas, at| craft::draw_invader(canvas, Pose::new(at.into(), 0.0), 1.0, false, 0.0),
    brief: "invader: shoot it",
    about: "A kill gives 10 points and 20 power. A ram costs 50 points, and below 0 you lose. A \
            near miss makes an invader flee (!), but then it is bold for 3 seconds.",
};
const LASER: Sign = Sign {
    figure: |canvas, at| {
        let at = Point::from(at);
        beams::draw(canvas, Laser::Standard, at - SAMPLE_BEAM, at + SAMPLE_BEAM * 0.2, 0.0);
        ship::draw_sight(canvas, Pose::new(at, FRAC_PI_2), 9 * PIXEL);
    },
    brief: "your laser's range",
    about: "The laser reaches the gold sight; hold to keep firing. Aim assist bends a beam to a \
            target just ahead. A shot asked for during a reload fires after it.",
};
const BLAST: Sign = Sign {
    figure: |canvas, at| {
        let at = Point::from(at);
        beams::draw(canvas, Laser::Blast, at - SAMPLE_BEAM, at + SAMPLE_BEAM * 0.6, 0.6)
    },
    brief: "full power",
    about: "Full power costs 3, is wider and goes twice as far. Beams kill all along their line, \
            off screen too.",
};
pub(super) const POD: Sign = Sign {
    figure: |canvas, at| craft::draw_pod(canvas, at.into(), 1, 0.0),
    brief: "cadet: fly over",
    about: "Fly over an escape pod to rescue its cadet: 25 power, but no points.",
};
const RADAR: Sign = Sign {
    figure: radar::draw_legend,
    brief: "galaxy radar",
    about: "The radar shows the whole galaxy, which wraps. Pods are crosses, and uncloaked \
            invaders are squares.",
};

/// What the key at the start has, in both modes.
pub(super) const KEY: [Sign; 4] = [INVADER, POD, LASER, RADAR];

const LEVELS: &str = "100 points win level 1. In level 2 the rate keys do nothing, and the \
    invaders come ever faster: last as long as you can. The ranking orders level 2 runs by time \
    there, then level 1 losses by their kills.";

pub(super) fn draw(canvas: &mut Canvas, area: Rect) {
    let area = legend::draw(canvas, area, FIGURE, &[SHIP, INVADER, LASER, BLAST, POD, RADAR]);
    canvas.paragraph(area, LEVELS, Style::small(DIM.lighter()));
}
