//! The legend and the notes in help.

use arcade_games::nightmare::{Breed, Kind, Setup, Strength};

use super::figures::{enemy_color, strength_name};
use super::signs::{self, spot};
use crate::cabinets::legend::{self, FIGURE};
use crate::draw::{Canvas, DIM, PANEL, Rect, Style};

/// The room for an enemy with its marks and its digit.
const FIGURE_WITH_VITALS: (i32, i32) = (26, 26);
const NOTE_GAP: i32 = 3;
const NOTES: [&str; 3] = [
    "Marks show an enemy's health, and the digit its attack. Its touch costs you that much, and \
     removes it. A bullet takes one health, and flies over items. Kills score nothing.",
    "Tap to step, and hold to walk. A wall is pushed only onto bare floor, and stops enemies and \
     shots. When the goal is out of view, a sign at the edge points to it.",
    "Wins rank by score, then time, and earn achievements, except in your own mazes. The game's \
     menu sets the maze, difficulty and music, and tells the story. Space turns its pages.",
];

pub(super) fn draw(canvas: &mut Canvas, area: Rect, setup: &Setup) {
    // The cell of a table whose rows start at `top`, with `count` cells in each.
    let cell = |top: Rect, index: i32, count: i32| {
        let width = area.w / count;
        Rect { w: width, ..top }.moved(width * (index % count), FIGURE.1 * (index / count))
    };
    let mut rest = area;
    for (index, (_, sign)) in (0..).zip(signs::ALL) {
        rest.y = legend::draw(canvas, cell(area, index, 2), FIGURE, &[sign]).y;
    }
    for (index, strength) in (0..).zip(Strength::ALL) {
        let breed = Breed { kind: Kind::Clockwise, strength };
        let figure = |canvas: &mut Canvas, at| {
            spot(at).enemy(canvas, breed, enemy_color(strength, &canvas.hues));
            spot(at).vitals(canvas, breed, breed.health(), setup.difficulty);
        };
        let words = strength_name(strength);
        legend::draw_entry(canvas, cell(rest, index, 4), FIGURE_WITH_VITALS, figure, words);
    }
    let remains = |canvas: &mut Canvas, at| spot(at).remains(canvas, PANEL, 1.0);
    let below = legend::draw_entry(canvas, cell(rest, 3, 4), FIGURE_WITH_VITALS, remains, "Dead");
    let mut rest = area.below(below.y - area.y + 2);
    for note in NOTES {
        rest = rest.below(canvas.paragraph(rest, note, Style::small(DIM.lighter())) + NOTE_GAP);
    }
}
