//! The status bar above the maze, and the Nursery's tips below it.

use arcade_games::Cell;
use arcade_games::nightmare::{BuiltIn, Game, Item, Player, TICKS_PER_SECOND};

use super::difficulty_name;
use super::effects::LOW_HEALTH;
use super::figures::item_look;
use crate::cabinets::common::{clock_text, draw_reading, record_reading};
use crate::draw::{Canvas, DIM, EDGE, NIGHT, PANEL, Rect, SCREEN, Style, TEXT};
use crate::ui::HINT_BAR_HEIGHT;

pub(super) const BAR: Rect = Rect { h: 24, ..SCREEN };
pub(super) const TIP: Rect = Rect { y: SCREEN.h - HINT_BAR_HEIGHT - 16, h: 16, ..SCREEN };
/// The most marks beside a gauge's number.
const MARKS: u16 = 12;

/// The Nursery is three rooms by three. These are the first columns and rows of the later ones.
const ROOM_COLUMNS: [u8; 2] = [14, 27];
const ROOM_ROWS: [u8; 2] = [7, 13];
const TIPS: [[&str; 3]; 3] = [
    [
        "Steer once for a step, or hold to walk. Gather $ on your way to the goal, the *.",
        "Walk into the = wall to push it. It moves only onto bare floor.",
        "B is a bullet. Face the = wall and shoot it open. H is one more health.",
    ],
    [
        "? wanders. The marks above an enemy are its health, and the digit is what its touch costs.",
        "L turns left at every wall. Wait in a side passage until it has passed, or shoot it.",
        "R turns right at every wall. You are faster: let it go by, and follow it.",
    ],
    [
        "U is a shield, and takes one hit. T fires along its red line: step aside in time.",
        "The = wall stops shots. Push it ahead of you, and walk in its shelter.",
        "A boxed enemy takes two bullets, and hits harder. Reach the * to wake up.",
    ],
];

/// Draws the bar with what the player carries, from its left to about its middle.
pub(super) fn draw_gauges(canvas: &mut Canvas, player: &Player) {
    let hues = canvas.hues;
    canvas.fill(BAR, NIGHT);
    canvas.fill(BAR.below(BAR.h - 1), EDGE);
    for (x, item, name, count, is_low) in [
        (8, Item::Health, "HEALTH", player.health, player.health <= LOW_HEALTH),
        (126, Item::Bullet, "BULLETS", player.bullets, player.bullets == 0),
        (244, Item::Shield, "SHIELDS", player.shields, false),
    ] {
        let (c, color) = item_look(item, &hues);
        canvas.glyph((x + 5, 11), c, 2, color, 0);
        let figure = if is_low { hues.red } else { TEXT };
        let (style, y) =
            if count < 100 { (Style::medium(figure), 4) } else { (Style::small(figure), 8) };
        draw_reading(canvas, name, (x + 30, y), &count.to_string(), style.centred());
        canvas.text(x + 46, 3, name, Style::small(DIM).decoration());
        for mark in 0..i32::from(count.min(MARKS)) {
            canvas
                .fill(Rect::new(x + 46 + 5 * mark, 13, 4, 6), if is_low { figure } else { color });
        }
    }
}

pub(super) fn draw_bar(canvas: &mut Canvas, game: &Game) {
    let (player, hues) = (game.player, canvas.hues);
    draw_gauges(canvas, &player);
    canvas.glyph((367, 11), '$', 2, hues.gold, 0);
    let (score, total) = (player.score.to_string(), format!("of {}", game.tally.score_items));
    let width = canvas.text(378, 4, &score, Style::medium(TEXT).decoration());
    canvas.text(380 + width, 11, &total, Style::small(DIM).decoration());
    record_reading(canvas, "SCORE", &format!("{score} {total}"));

    let time = clock_text(game.ticks / u32::from(TICKS_PER_SECOND));
    draw_reading(canvas, "TIME", (548, 4), &time, Style::medium(TEXT).right().at_most(84));
    let (right, maze) = (BAR.right() - 7, game.built_in.map_or("Your maze", BuiltIn::title));
    canvas.text(right, 3, maze, Style::small(hues.violet).right().decoration());
    let difficulty = difficulty_name(game.difficulty);
    draw_reading(canvas, maze, (right, 13), difficulty, Style::small(DIM).right());
}

/// The lesson of the Nursery's room around `cell`.
pub(super) fn tip(cell: Cell) -> &'static str {
    let room = |starts: [u8; 2], at: u8| starts.partition_point(|&start| start <= at);
    TIPS[room(ROOM_ROWS, cell.y)][room(ROOM_COLUMNS, cell.x)]
}

pub(super) fn draw_tip(canvas: &mut Canvas, tip: &str) {
    canvas.fill(TIP, PANEL);
    canvas.text(TIP.middle(), TIP.y + 4, tip, Style::small(canvas.hues.gold.lighter()).centred());
}
