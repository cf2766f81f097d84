//! What is written over a level: the status, and the lesson before the first key.

use arcade_games::term::{FUSE, Game, MAX_COMBO, Setup};
use arcade_games::{Key, SeatId};

use crate::cabinets::common::clock_text;
use crate::cabinets::snake::SPRITES;
use crate::cabinets::snake::board::Board;
use crate::cabinets::snake::school::{STATUS, draw_blackboard};
use crate::cabinets::snake::words::draw_tag;
use crate::draw::{Canvas, DIM, EDGE, INK, Look, Rect, SCREEN, Style, TEXT};
use crate::ui::Scene;

/// Shows the time until the combo is lost.
const FUSE_BAR: Rect = Rect::new(124, 9, 70, 6);
const HURRY_SECONDS: u16 = 8;

pub(super) fn draw(canvas: &mut Canvas, scene: &Scene, board: Board, game: &Game) {
    let (hues, level) = (canvas.hues, game.level());
    draw_blackboard(canvas);
    canvas.text(8, 5, &game.score.to_string(), Style::heading(hues.gold, 2).at_most(84));
    let heat = hues.gold.mix(hues.pink, f32::from(game.combo) / f32::from(MAX_COMBO));
    let combo = Style::heading(if game.combo > 1 { heat } else { DIM.darker() }, 2).right();
    canvas.text(FUSE_BAR.x - 5, 5, &format!("x{}", game.combo), combo);
    canvas.fill(FUSE_BAR, EDGE);
    canvas.fill(FUSE_BAR.filled(game.fuse.min(FUSE), FUSE), heat);

    canvas.sprite(222, 12, SPRITES.get("grade"), Look::tinted(hues.red));
    let (count, color) = match (game.open_door(), level.door()) {
        (Some(_), _) => ("DOOR OPEN".into(), hues.green),
        (None, Some(_)) => (format!("{}/{}", game.tally.grades, level.quota), TEXT),
        (None, None) => (game.tally.grades.to_string(), TEXT),
    };
    canvas.text(236, 5, &count, Style::medium(color));
    canvas.text(572, 3, level.title, Style::small(TEXT).right());
    canvas.text(572, 13, scene.to_beat.as_deref().unwrap_or_default(), Style::small(DIM).right());
    let seconds = game.steps_left().div_ceil(level.steps_per_second);
    let clock = Style::heading(if seconds <= HURRY_SECONDS { hues.red } else { TEXT }, 2).right();
    canvas.text(STATUS.right() - 6, 5, &clock_text(seconds), clock);

    if game.steps == 0 {
        draw_lesson(canvas, scene, game);
        let head = board.centre(game.snake.head());
        draw_tag(canvas, head, SeatId::FIRST, scene.tag(SeatId::FIRST), false);
    }
}

fn draw_lesson(canvas: &mut Canvas, scene: &Scene, game: &Game) {
    let (level, card) = (game.level(), Rect { y: 252, ..SCREEN.centred(400, 78) });
    canvas.wash(card, INK, 0.68);
    let title = match game.setup {
        Setup::Level(number) => format!("{number}. {}", level.title),
        Setup::Attack => level.title.into(),
    };
    let style = Style::heading(scene.hues.green, 2).centred();
    canvas.text(card.middle(), card.y + 8, &title.to_uppercase(), style);
    let style = Style::small(TEXT).centred().shadowed();
    canvas.paragraph(card.inset(10).below(20), level.lesson, style);
    if scene.is_own(SeatId::FIRST) {
        let start = format!("Steer to start. {} boosts.", scene.label(Key::Fire));
        let style = Style::small(scene.hues.gold).centred();
        canvas.text(card.middle(), card.bottom() - 15, &start, style);
    }
}
