//! The achievements of every game: those earned anywhere, and how far the others have come.

use arcade_games::{Achievement, achievements};

use crate::draw::{DIM, EDGE, Rect, Style, TEXT};
use crate::ui::widgets::{Item, Menu, draw_badge, panel};
use crate::ui::{Mode, Route, Ui};

const ROW: i32 = 38;
const GAUGE_WIDTH: i32 = 90;

pub(super) fn show(ui: &mut Ui, area: Rect, menu: &mut Menu) {
    // An achievement's id starts with the name of its rules.
    let of_mode = |(_, mode): (_, &'static Mode)| {
        achievements().filter(move |it| it.id.starts_with(mode.rules)).map(move |it| (mode, it))
    };
    let all: Vec<_> = ui.cabinets.modes().flat_map(of_mode).collect();
    let earned = all.iter().filter(|(_, it)| ui.logbook.earned.contains_key(it.id)).count();
    ui.canvas.text(
        area.x,
        area.y,
        &format!("You have earned {earned} of {}.", all.len()),
        Style::small(TEXT),
    );
    let items: Vec<_> = all.iter().map(|(_, it)| Item::custom(it.id)).collect();
    let chosen = menu.list(ui, (area.below(16), ROW), &items, |ui, index, row, is_selected| {
        draw_row(ui, Rect { h: ROW - 3, ..row }, all[index], is_selected);
    });
    if let Some(&(mode, _)) = all.iter().find(|(_, it)| Some(it.id) == chosen) {
        ui.go(Route::Mode(mode));
    }
}

fn draw_row(ui: &mut Ui, row: Rect, (mode, achievement): (&Mode, &Achievement), is_selected: bool) {
    let (needed, accent) = (achievement.needed, ui.accent(ui.cabinets.of_rules(mode.rules)));
    let earned = ui.logbook.earned.get(achievement.id).copied();
    let count = ui.logbook.counts.get(achievement.id).map_or(0, |&count| count.min(needed));
    panel(&mut ui.canvas, row, if is_selected { accent } else { EDGE });
    draw_badge(ui, (row.x + 21, row.y + row.h / 2), achievement.id, 2, earned.is_some());
    let (gold, canvas, right) = (ui.hues().gold, &mut ui.canvas, row.right() - 10);
    canvas.text(
        row.x + 44,
        row.y + 3,
        achievement.title,
        Style::medium(earned.map_or(DIM, |_| TEXT)),
    );
    let taken = canvas.text(row.x + 44, row.y + 23, mode.title, Style::small(accent));
    canvas.text(row.x + 52 + taken, row.y + 23, achievement.goal, Style::small(DIM));
    let state = match earned {
        Some(at) => format!("✓ {}", at.map_or("earned".into(), |at| at.date())),
        None => format!("{count} of {needed}"),
    };
    canvas.text(right, row.y + 9, &state, Style::small(earned.map_or(DIM, |_| gold)).right());
    let gauge = Rect::new(right - GAUGE_WIDTH, row.y + 22, GAUGE_WIDTH, 4);
    let filled = earned.map_or(GAUGE_WIDTH * count as i32 / needed as i32, |_| GAUGE_WIDTH);
    canvas.fill(gauge, EDGE);
    canvas.fill(Rect { w: filled, ..gauge }, earned.map_or(accent, |_| gold));
}
