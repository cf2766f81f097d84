//! What is written over a level: the status, and the lesson before the first key.

use arcade_games::term::{FUSE, Game, MAX_COMBO, Setup};
use arcade_games::{Key, SeatId};

use crate::cabinets::common::{clock_text, draw_reading, record_reading};
use crate::cabinets::snake::SPRITES;
use crate::cabinets::snake::board::Board;
use crate::cabinets::snake::school::{STATUS, draw_blackboard};
use crate::cabinets::snake::words::draw_tag;
use crate::draw::{Canvas, DIM, EDGE, INK, Look, Rect, Role, SCREEN, Style, TEXT};
use crate::ui::Scene;

/// Shows the time until the combo is lost.
const FUSE_BAR: Rect = Rect::new(124, 9, 70, 6);
const HURRY_SECONDS: u16 = 8;

pub(super) fn draw(canvas: &mut Canvas, scene: &Scene, board: Board, game: &Game) {
    let (hues, level) = (canvas.hues, game.level());
    draw_blackboard(canvas);
    draw_reading(
        canvas,
        "SCORE",
        (8, 5),
        &game.score.to_string(),
        Style::heading(hues.gold, 2).at_most(84),
    );
    let heat = hues.gold.mix(hues.pink, f32::from(game.combo) / f32::from(MAX_COMBO));
    let combo = Style::heading(if game.combo > 1 { heat } else { DIM }, 2).right();
    draw_reading(canvas, "COMBO", (FUSE_BAR.x - 5, 5), &format!("x{}", game.combo), combo);
    canvas.fill(FUSE_BAR, EDGE);
    canvas.fill(FUSE_BAR.filled(game.fuse.min(FUSE), FUSE), heat);

    canvas.sprite(222, 12, SPRITES.get("grade"), Look::tinted(hues.red));
    let (count, color) = match (game.open_door(), level.door()) {
        (Some(_), _) => ("DOOR OPEN".into(), hues.green),
        (None, Some(_)) => (format!("{}/{}", game.tally.grades, level.quota), TEXT),
        (None, None) => (game.tally.grades.to_string(), TEXT),
    };
    draw_reading(canvas, "A+", (236, 5), &count, Style::medium(color));
    record_reading(canvas, "BOOSTS", &game.snake.grades.to_string());
    let seconds = game.steps_left().div_ceil(level.steps_per_second);
    let clock = Style::heading(if seconds <= HURRY_SECONDS { hues.red } else { TEXT }, 2).right();
    draw_reading(canvas, "TIME LEFT", (STATUS.right() - 6, 5), &clock_text(seconds), clock);
    draw_reading(canvas, "LEVEL", (572, 3), level.title, Style::small(TEXT).right());
    if let Some(to_beat) = &scene.to_beat {
        draw_reading(canvas, "TO BEAT", (572, 14), to_beat, Style::small(DIM).right());
    }

    if game.steps == 0 {
        draw_lesson(canvas, scene, game);
        let head = board.centre(game.snake.head());
        draw_tag(canvas, head, SeatId::FIRST, scene.tag(SeatId::FIRST), false);
    }
}

fn draw_lesson(canvas: &mut Canvas, scene: &Scene, game: &Game) {
    let (level, card) = (game.level(), Rect { y: 242, ..SCREEN.centred(400, 78) });
    canvas.wash(card, INK, 0.8);
    let title = match game.setup {
        Setup::Level(number) => format!("{number}. {}", level.title),
        Setup::Attack => level.title.into(),
    };
    canvas.block(Role::Status, |canvas| {
        let style = Style::heading(scene.hues.green, 2).centred();
        canvas.text(card.middle(), card.y + 8, &title.to_uppercase(), style);
        let style = Style::small(TEXT).centred().shadowed();
        canvas.paragraph(card.inset(10).below(20), level.lesson, style);
    });
    if scene.is_own(SeatId::FIRST) {
        let start = format!("Steer to start. {} leaps ahead.", scene.label(Key::Fire));
        let style = Style::small(scene.hues.gold).centred();
        canvas.text(card.middle(), card.bottom() - 15, &start, style);
    }
}
