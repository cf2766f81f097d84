//! The game's own medals, which must never look like players.

use arcade_games::{Contest, Medal, Target};

use crate::draw::{Canvas, Color, DIM, EDGE, Hues, INK, Point, Rect, Role, Style, TEXT};
use crate::ui::Ui;

fn color(medal: Medal, hues: &Hues) -> Color {
    match medal {
        Medal::Bronze => hues.orange.mix(INK, 0.2),
        Medal::Silver => DIM.lighter(),
        Medal::Gold => hues.gold,
    }
}

/// Draws a medal around a point. One that is not won is an empty ring.
pub(crate) fn draw_medal(canvas: &mut Canvas, (x, y): (i32, i32), medal: Medal, is_won: bool) {
    let (color, centre) = (color(medal, &canvas.hues), Point::new(x as f32, y as f32));
    canvas.ring(centre, 6.5, if is_won { 8.0 } else { 1.2 }, color, 1.0);
    if is_won {
        canvas.glyph((x, y), '★', 1, INK, 0);
    }
}

/// Draws a target as a row of a table.
pub(crate) fn draw_target(canvas: &mut Canvas, row: Rect, target: &Target, is_won: bool) {
    let (middle, color) = (row.y + row.h / 2, color(target.medal, &canvas.hues));
    canvas.pill(row, EDGE.mix(INK, 0.8));
    draw_medal(canvas, (row.x + 35, middle), target.medal, is_won);
    canvas.block(Role::Text, |canvas| {
        let name =
            format!("For the {} medal{}", target.medal.name(), if is_won { " ✓" } else { "" });
        canvas.text(row.x + 50, middle - 3, &name, Style::small(color));
        let style = Style::small(if is_won { TEXT } else { DIM });
        canvas.text(row.right() - 6, middle - 3, &target.words, style.right());
    });
}

/// The best medal that the player has won on this device.
pub(crate) fn medal_of(ui: &Ui, contest: Contest) -> Option<Medal> {
    contest.medal(ui.logbook.bests.get(contest.0)?)
}

/// A sentence for a menu on the medal won, and the next.
pub(crate) fn medal_progress(ui: &Ui, contest: Contest) -> String {
    let won = medal_of(ui, contest);
    let next = contest.targets().into_iter().find(|target| Some(target.medal) > won);
    let won = won.map(|medal| format!("★ You have the {} medal. ", medal.name()));
    let next = next.map(|target| format!("For {}: {}.", target.medal.name(), target.words));
    won.into_iter().chain(next).collect()
}
