//! The status along the top of the screen, and the warnings and news over the picture.

use arcade_games::trek::{self, Ship};

use super::SPRITES;
use super::effects::ease_out;
use crate::cabinets::common::{clock_text, draw_reading, record_reading};
use crate::draw::{Canvas, Color, DIM, EDGE, INK, Look, Rect, Role, SCREEN, Style, TEXT};

/// It is see-through, as invaders come from under it.
pub(super) const BAR: Rect = Rect { h: 27, ..SCREEN };
/// A label in the picture. Its reading brings it to the content.
pub(super) const LABEL: Style = Style::small(DIM).decoration();
const LABEL_Y: i32 = 4;
const VALUE_Y: i32 = 15;
const POWER_GAUGE: Rect = Rect::new(8, VALUE_Y, 100, 7);
const SPEED_X: i32 = 122;
const CADETS_X: i32 = 184;
/// The steps of the way to level 2, each one kill.
const GOAL_STEPS: i32 = 10;
/// Below this score one ram ends the game.
const SAFE_SCORE: i32 = 50;
const WARNING_Y: i32 = 286;
const BANNER: Rect = Rect::new(0, 44, SCREEN.w, 50);
pub(super) const BANNER_SECONDS: f32 = 3.5;
const BANNER_OPENING_SECONDS: f32 = 0.3;

/// Draws the status. `pulse` swings between 0 and 1 for what needs attention.
pub(super) fn draw_status(canvas: &mut Canvas, game: &trek::Game, pulse: f32) {
    canvas.wash(BAR, INK, 0.5);
    let hue = if game.level == 1 { canvas.hues.cyan } else { canvas.hues.red };
    canvas.wash(Rect { y: BAR.bottom(), h: 1, ..BAR }, hue, 0.25);
    draw_power(canvas, &game.ship, pulse);
    draw_speed(canvas, &game.ship);
    draw_score(canvas, game);
    canvas.text(CADETS_X, LABEL_Y, "CADETS", LABEL);
    canvas.sprite(CADETS_X + 3, VALUE_Y + 3, SPRITES.get("cadet"), Look::tinted(TEXT));
    let cadets = game.tally.cadets.to_string();
    draw_reading(canvas, "CADETS", (CADETS_X + 11, VALUE_Y), &cadets, Style::small(TEXT));

    for (x, label, value) in [
        (408, "ENEMIES", game.enemies.len().to_string()),
        (464, "RATE", format!("{}/min", game.rate)),
        (524, "LEVEL", game.level.to_string()),
    ] {
        canvas.text(x, LABEL_Y, label, LABEL);
        draw_reading(canvas, label, (x, VALUE_Y), &value, Style::small(TEXT));
    }
    // In level 2 the time is what a run is ranked by.
    let color = if game.level == 1 { TEXT } else { canvas.hues.gold };
    let time = clock_text(game.level_time_ms() / 1000);
    draw_reading(canvas, "TIME", (BAR.right() - 6, 6), &time, Style::heading(color, 2).right());
}

fn draw_gauge_title(canvas: &mut Canvas, x: i32, label: &str, value: u16, color: Color) {
    let width = canvas.text(x, LABEL_Y, label, LABEL);
    draw_reading(canvas, label, (x + width + 6, LABEL_Y), &value.to_string(), Style::small(color));
}

fn draw_power(canvas: &mut Canvas, ship: &Ship, pulse: f32) {
    let (hues, is_low) = (canvas.hues, ship.is_low_on_power());
    let color = if is_low { hues.red.mix(TEXT, 0.5 * pulse) } else { hues.cyan };
    draw_gauge_title(canvas, POWER_GAUGE.x, "POWER", ship.power, if is_low { color } else { TEXT });
    let bar = |power: u16| POWER_GAUGE.filled(power, Ship::MAX_POWER);
    let filled = bar(ship.power);
    canvas.fill(POWER_GAUGE, if is_low { hues.red.darker().darker() } else { EDGE });
    canvas.fill(filled, color);
    canvas.fill(Rect { h: 2, ..filled }, color.lighter());
    for mark in (Ship::LOW_POWER..Ship::MAX_POWER).step_by(Ship::LOW_POWER.into()) {
        canvas.wash(Rect { x: bar(mark).right(), w: 1, ..POWER_GAUGE }, INK, 0.6);
    }
}

fn draw_speed(canvas: &mut Canvas, ship: &Ship) {
    draw_gauge_title(canvas, SPEED_X, "SPEED", ship.speed.into(), TEXT);
    let lit = if ship.power > 0 { canvas.hues.cyan } else { DIM };
    for step in 0..Ship::MAX_SPEED {
        let (x, height) = (SPEED_X + 9 * i32::from(step), 3 + i32::from(step));
        let bar = Rect::new(x, POWER_GAUGE.bottom() - height, 7, height);
        canvas.fill(bar, if step < ship.speed { lit } else { EDGE });
    }
}

fn draw_score(canvas: &mut Canvas, game: &trek::Game) {
    let (hues, score) = (canvas.hues, game.score.to_string());
    let style = Style::heading(if game.score < 0 { hues.red } else { hues.gold }, 2).decoration();
    if game.level > 1 {
        canvas.text(BAR.middle(), 2, &score, style.centred());
        let (note, color) = match game.score / SAFE_SCORE {
            ..=0 => ("no ram to spare".to_owned(), hues.red.lighter()),
            1 => ("1 ram to spare".to_owned(), DIM),
            rams => (format!("{rams} rams to spare"), DIM),
        };
        canvas.text(BAR.middle(), 18, &note, Style::small(color).centred().decoration());
        record_reading(canvas, "SCORE", &format!("{score}, {note}"));
        return;
    }
    let goal = trek::Game::WINNING_SCORE;
    canvas.text(BAR.middle(), 3, &score, style.right());
    canvas.text(BAR.middle() + 4, 10, &format!("/ {goal}"), LABEL);
    record_reading(canvas, "SCORE", &format!("{score} of {goal}"));
    for step in 0..GOAL_STEPS {
        let is_won = game.score >= (step + 1) * goal / GOAL_STEPS;
        let pip = Rect::new(BAR.middle() + 11 * (step - GOAL_STEPS / 2), 21, 10, 3);
        canvas.fill(pip, if is_won { hues.gold } else { EDGE });
    }
}

pub(super) fn draw_power_warning(canvas: &mut Canvas, ship: &Ship, pulse: f32) {
    let (heading, advice, color) = match ship.power {
        0 => ("NO POWER", "You can still turn and fire. A kill restores power.", canvas.hues.red),
        _ if ship.is_low_on_power() => {
            ("LOW POWER", "Slow down, shoot an invader or find a pod.", canvas.hues.orange)
        }
        _ => return,
    };
    // The pulse stays out of the content, where each change would be spoken.
    let style = Style::heading(color.mix(TEXT, 0.5 * pulse), 2).decoration();
    canvas.text(SCREEN.middle(), WARNING_Y, heading, style.centred());
    canvas.block(Role::Status, |canvas| {
        canvas.content.describe((0, WARNING_Y), heading);
        canvas.text(
            SCREEN.middle(),
            WARNING_Y + 20,
            advice,
            Style::small(TEXT).centred().shadowed(),
        );
    });
}

/// Announces `level`, which began `age` seconds ago.
pub(super) fn draw_banner(canvas: &mut Canvas, level: u8, age: f32) {
    let (heading, orders, color) = match level {
        1 => ("LEVEL 1", "Shoot your way to 100 points. One early ram is fatal.", canvas.hues.cyan),
        _ => ("LEVEL 2", "Level 1 is won. Now they never stop: hold out!", canvas.hues.gold),
    };
    announce(canvas, heading, orders, color, age / BANNER_SECONDS);
}

/// Draws a banner. `age` runs from 0, when it opens, to 1, when it has closed.
pub(super) fn announce(canvas: &mut Canvas, heading: &str, orders: &str, color: Color, age: f32) {
    let age = age * BANNER_SECONDS;
    let open = ease_out(age.min(BANNER_SECONDS - age) / BANNER_OPENING_SECONDS);
    if open <= 0.0 {
        return;
    }
    let width = 380.max(canvas.text_width(orders, Style::small(TEXT)) + 24);
    let area = BANNER.centred(width, (BANNER.h as f32 * open) as i32);
    canvas.within(area, |canvas| {
        canvas.wash(area, INK, 0.5);
        canvas.fill(Rect { h: 1, ..area }, color);
        canvas.fill(area.below(area.h - 1), color);
        canvas.block(Role::Status, |canvas| {
            canvas.text(area.middle(), BANNER.y + 7, heading, Style::heading(color, 3).centred());
            canvas.text(
                area.middle(),
                BANNER.y + 36,
                orders,
                Style::small(TEXT).centred().shadowed(),
            );
        });
    });
}

/// A word under the status on a setting that the player has just changed.
pub(super) fn draw_rate_news(canvas: &mut Canvas, rate: u16) {
    let (words, color) = (format!("{rate} enemies a minute"), canvas.hues.gold);
    canvas.text(
        478,
        BAR.bottom() + 5,
        &words,
        Style::small(color).centred().shadowed().decoration(),
    );
}

/// Tells a player with no invader in view what `key` is for.
pub(super) fn draw_rate_tip(canvas: &mut Canvas, key: &str) {
    let (words, color) =
        (format!("Too quiet? Press {key} to bring invaders faster."), canvas.hues.gold);
    canvas.text(SCREEN.middle(), BANNER.y + 8, &words, Style::small(color).centred().shadowed());
}
