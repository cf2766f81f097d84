//! The rules, as help tells them.

use arcade_games::snake::Mode;
use arcade_games::{SeatId, Setup};

use super::impostor;
use super::signs::{BELL, BOOST, CRASH, DOOR, EXAM, GHOST, GRADE, TEACHER, TORCH, VENT};
use crate::cabinets::legend::{self, FIGURE, Sign};
use crate::draw::{Canvas, DIM, Rect, Style};

pub(super) fn draw(canvas: &mut Canvas, area: Rect, setup: &Setup) {
    match setup {
        Setup::Snake(setup) => draw_classic(canvas, area, setup.mode),
        Setup::Term(_) => draw_term(canvas, area),
        _ => draw_party(canvas, area),
    }
}

pub(super) fn draw_brief_rules(canvas: &mut Canvas, area: Rect) {
    let crash = Sign { about: "Outlive a player to score.", ..CRASH };
    let vent = Sign { about: "A vent leads to its twin.", ..VENT };
    legend::draw(canvas, area, (FIGURE.0 - 2, FIGURE.1), &[crash, BOOST, vent, GHOST, BELL, TORCH]);
}

fn draw_party(canvas: &mut Canvas, area: Rect) {
    let boost = "An A+ pays for one boost: a dash that leaps over snakes. You carry up to three, \
                 and drop them when you crash.";
    let crash = "Walls, furniture, snakes and the dark are deadly. Each player that you outlive \
                 is a point.";
    let (crash, boost) = (Sign { about: crash, ..CRASH }, Sign { about: boost, ..BOOST });
    let area = legend::draw(canvas, area, FIGURE, &[crash, boost, VENT, GHOST, BELL, TORCH]);
    let more = "The snakes grow by themselves, and after a while the lights go out from the edges: \
                the floor glows red first.\n\nA party has no pause. If your connection drops, \
                your seat and your points are kept. A lone player may use any set of keys.";
    canvas.paragraph(area.below(8), more, Style::small(DIM.lighter()));
}

fn draw_term(canvas: &mut Canvas, area: Rect) {
    let grade = "An A+ scores 10 times the combo, and raises it. It also pays for a boost, which \
                 leaps over your body and over teachers.";
    let signs = [
        Sign { about: grade, ..GRADE },
        EXAM,
        TEACHER,
        VENT,
        Sign { about: "A ghost passes through your body and teachers.", ..GHOST },
        Sign { about: "A bell freezes the teachers.", ..BELL },
        Sign { about: "A torch lights a dark room.", ..TORCH },
        DOOR,
    ];
    legend::draw(canvas, area, FIGURE, &signs);
}

fn draw_classic(canvas: &mut Canvas, area: Rect, mode: Mode) {
    let you = Sign {
        figure: |canvas, (x, y)| impostor::portrait(canvas, (x, y + 11), SeatId::FIRST, 1),
        brief: "you",
        about: "Quick turns are remembered, up to three. Turning straight back is ignored.",
    };
    let area = legend::draw(canvas, area, (FIGURE.0, 28), &[GRADE, you, CRASH]);
    let more = match mode {
        Mode::Single => {
            "Fill the whole board to win.\n\nSAVE keeps your five newest \
             games. A save loads any number of times, but only its first continuation counts for \
             the ranking; later ones are practice."
        }
        Mode::Dual => {
            "The last snake alive wins, whatever the lengths. Crashes on the same step are a draw. \
             After 90 seconds, both snakes grow by \
             themselves.\n\nOnline, either set of keys steers. You have three pauses of 30 seconds, \
             and a dropped connection spends one. RESTART needs both players, and EXIT forfeits. \
             On a slow connection the other snake's newest cells are a guess, and are drawn dimmer."
        }
        Mode::Auto => {
            "The snake steers itself. It always keeps a safe way round the whole board, so it never \
             dies and in the end fills every cell.\n\nIts speed runs from 1x to 64x."
        }
    };
    canvas.paragraph(area.below(8), more, Style::small(DIM.lighter()));
}
