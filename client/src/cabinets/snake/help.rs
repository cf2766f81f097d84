//! The rules, as help tells them.

use arcade_games::snake::Mode;
use arcade_games::{SeatId, Setup};

use super::{SPRITES, impostor};
use crate::draw::{Canvas, DIM, Look, Rect, Style, TEXT};

/// A party's power-ups: each one's sprite, and what it does.
const POWER_UPS: [(&str, &str); 3] = [
    ("ghost", "A ghost passes through snakes."),
    ("bell", "A bell freezes everybody else."),
    ("torch", "A torch is safe in the dark."),
];

pub(super) fn draw(canvas: &mut Canvas, area: Rect, setup: &Setup) {
    match setup {
        Setup::Snake(setup) => draw_classic(canvas, area, setup.mode),
        Setup::Term(_) => draw_term(canvas, area),
        _ => draw_party(canvas, area),
    }
}

/// Draws a sprite and a few words on it, and gives the area that is left below.
fn legend(canvas: &mut Canvas, area: Rect, sprite: &str, scale: i32, words: &str) -> Rect {
    let (look, side) = (Look { scale, ..Look::tinted(canvas.hues.red) }, 20 * scale);
    canvas.sprite(area.x + 8 * scale, area.y + 7 * scale, SPRITES.get(sprite), look);
    let text = area.below(4).indented(side + 4);
    area.below(side.max(canvas.paragraph(text, words, Style::small(TEXT)) + 6))
}

pub(super) fn draw_brief_rules(canvas: &mut Canvas, mut area: Rect) {
    let rules = [
        ("crash", "Outlive a player to score."),
        ("grade", "An A+ pays for a leaping boost."),
        ("vent", "A vent leads to its twin."),
    ];
    for (sprite, words) in rules.into_iter().chain(POWER_UPS) {
        area = legend(canvas, area, sprite, 1, words);
    }
}

fn draw_party(canvas: &mut Canvas, mut area: Rect) {
    let boost = "An A+ pays for one boost: a dash that leaps over snakes. You carry up to three, \
                 and drop them when you crash.";
    let crashes = "Walls, furniture, snakes and the dark are deadly. Each player that you outlive \
                   is a point.";
    let rules = [
        ("crash", crashes),
        ("grade", boost),
        ("vent", "A vent leads to the other one of its colour."),
    ];
    for (sprite, words) in rules.into_iter().chain(POWER_UPS) {
        area = legend(canvas, area, sprite, 1, words);
    }
    let more = "The snakes grow by themselves, and after a while the lights go out from the edges: \
                the floor glows red first.\n\nA party has no pause. If your line drops, your seat \
                and your points are kept. A lone player may use any set of keys.";
    canvas.paragraph(area.below(8), more, Style::small(DIM.lighter()));
}

fn draw_term(canvas: &mut Canvas, mut area: Rect) {
    for (sprite, words) in [
        (
            "grade",
            "An A+ scores 10 times the combo, and raises it. It also pays for a boost, which leaps over your body and over teachers.",
        ),
        (
            "exam",
            "An exam paper scores 50 times the combo. Like every prize, it is gone when its ring is.",
        ),
        (
            "teacher",
            "Keep your head off a teacher and out of their torch. Brushing past one, or a leap, raises the combo: once for each A+.",
        ),
        ("vent", "A vent leads to the other one of its colour."),
        ("ghost", "A ghost passes through your body and teachers."),
        ("bell", "A bell freezes the teachers."),
        ("torch", "A torch lights a dark room."),
        (
            "door",
            "The door opens when you have enough A+. Be out before the bell, with as much as you dare.",
        ),
    ] {
        area = legend(canvas, area, sprite, 1, words);
    }
}

fn draw_classic(canvas: &mut Canvas, area: Rect, mode: Mode) {
    let turns = "Quick turns are remembered, up to three. Turning straight back is ignored.";
    let crashes =
        "The edge and any snake's body are deadly. The cell that a tail is leaving is safe.";
    let area = legend(canvas, area, "grade", 2, "Steal an A+ to score 1 and to grow by 1.");
    let feet = (area.x + 16, area.y + 32);
    let area = legend(canvas, area, "figure", 2, turns);
    impostor::portrait(canvas, feet, SeatId::FIRST, 2);
    let area = legend(canvas, area, "crash", 2, crashes);
    let more = match mode {
        Mode::Single => {
            "Fill the whole board to win.\n\nSAVE keeps your five newest \
             games. A save loads any number of times, but only its first continuation counts for \
             the table; later ones are practice."
        }
        Mode::Dual => {
            "The last snake alive wins, whatever the lengths. Crashes on the same step are a draw. \
             After 90 seconds, both snakes grow by \
             themselves.\n\nOnline, either set of keys steers. You have three pauses of 30 seconds, \
             and a dropped line spends one. RESTART needs both players, and EXIT forfeits. On a \
             slow line the other snake's newest cells are a guess, and are drawn dimmer."
        }
        Mode::Auto => {
            "The snake steers itself. It always keeps a safe way round the whole board, so it never \
             dies and in the end fills every cell.\n\nIts speed runs from 1x to 64x."
        }
    };
    canvas.paragraph(area.below(8), more, Style::small(DIM.lighter()));
}
