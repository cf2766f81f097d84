//! An achievement's badge, and its moment in the hint bar, where it covers nothing.

use std::collections::VecDeque;
use std::time::Duration;

use arcade_games::{Achievement, achievements};

use super::hints::{BAR, TEXT_Y};
use crate::draw::{Color, EDGE, INK, Look, Point, Rect, Role, Style, TEXT};
use crate::ui::{Ui, sounds};

const SECONDS: f32 = 4.0;
const OPENING_SECONDS: f32 = 0.3;

#[derive(Default)]
pub(crate) struct Awards {
    waiting: VecDeque<&'static Achievement>,
    first_shown: Option<Duration>,
}

impl Awards {
    pub(crate) fn add(&mut self, id: &str) {
        self.waiting.extend(achievements().find(|known| known.id == id));
    }

    pub(crate) fn draw(&mut self, ui: &mut Ui) {
        let Some(&award) = self.waiting.front() else { return };
        if self.first_shown.is_none() {
            ui.sound(sounds::ACHIEVEMENT);
        }
        let began = *self.first_shown.get_or_insert(ui.now);
        let (age, gold, style) = (ui.since(began), ui.hues().gold, Style::small(INK));
        let earned = achievements().filter(|it| ui.logbook.earned.contains_key(it.id)).count();
        let (title, count) =
            (award.title.to_uppercase(), format!("{earned} of {}", achievements().count()));
        // Where the hints leave little room, it covers some.
        let room = (BAR.w - ui.output.hints_end - 28).max(BAR.w / 3);
        let words = Some(format!("{title} · {} · {count}", award.goal))
            .filter(|words| ui.canvas.text_width(words, style) <= room)
            .unwrap_or_else(|| format!("{title} · {count}"));
        let width = ui.canvas.text_width(&words, style.at_most(room)) + 28;
        let open = (age.min(SECONDS - age) / OPENING_SECONDS).clamp(0.0, 1.0);
        let area = Rect { x: BAR.right() - (width as f32 * open) as i32, w: width, ..BAR };
        ui.canvas.fill(Rect { x: ui.output.hints_end, ..BAR }, INK);
        ui.canvas.fill(area, gold);
        if !ui.settings().reduce_flashing {
            let gleam = Rect { x: area.x + (age * 400.0) as i32, w: 18, ..area };
            ui.canvas.within(area, |canvas| canvas.wash(gleam, TEXT, 0.8));
        }
        draw_badge(ui, (area.x + 11, BAR.y + BAR.h / 2), award.id, 1, true);
        ui.canvas.block(Role::Toast, |canvas| {
            canvas.content.describe((0, TEXT_Y), "Achievement:");
            canvas.text(area.x + 23, TEXT_Y, &words, style.at_most(room));
        });
        ui.output.is_animating = true;
        if age >= SECONDS {
            self.waiting.pop_front();
            self.first_shown = None;
        }
    }
}

/// Draws the badge around a point: in its game's colour, or as a shadow of itself.
pub(crate) fn draw_badge(ui: &mut Ui, (x, y): (i32, i32), id: &str, scale: i32, is_earned: bool) {
    let Some(cabinet) = ui.cabinets.named(id.split('-').next().unwrap_or_default()) else { return };
    let (tint, centre) = (ui.accent(cabinet), Point::new(x as f32, y as f32));
    let rim: Color = if is_earned { ui.hues().gold } else { EDGE };
    ui.canvas.disc(centre, 7.7 * scale as f32, rim, 1.0);
    ui.canvas.disc(centre, 6.9 * scale as f32, INK, 1.0);
    let look = Look { scale, opacity: if is_earned { 1.0 } else { 0.3 }, ..Look::tinted(tint) };
    ui.canvas.sprite(x, y, cabinet.badges.get(id), look);
}
