//! Pages, panels, dialogs and tabs.

use arcade_games::{Dice, SeatId};

use super::{Hints, wrapped};
use crate::draw::{Canvas, Color, DIM, EDGE, INK, NIGHT, PANEL, Rect, SCREEN, Style, TEXT};
use crate::keys::Position;
use crate::ui::remote::Query;
use crate::ui::{HINT_BAR_HEIGHT, Ui, sounds};

const STARS: u32 = 70;
const DIALOG_MARGIN: i32 = 14;
const DIALOG_HEADING: i32 = 32;

/// A whole screen with a heading. Gives the area under it.
pub(crate) fn page(ui: &mut Ui, heading: &str, accent: Color) -> Rect {
    let canvas = &mut ui.canvas;
    canvas.gradient(SCREEN, NIGHT, PANEL.mix(accent, 0.08));
    let mut dice = Dice::new(1);
    for _ in 0..STARS {
        let [x, y, light] = [SCREEN.w, SCREEN.h, 40].map(|most| dice.roll(most as u32) as i32);
        canvas.dot(x, y, TEXT, light as f32 / 100.0);
    }
    draw_heading(ui, heading, accent)
}

/// A [`page`] over the game that a [`Demo`](crate::ui::Demo) has just drawn.
pub(crate) fn page_over_demo(ui: &mut Ui, heading: &str, accent: Color) -> Rect {
    ui.canvas.wash(SCREEN, NIGHT, 0.85);
    draw_heading(ui, heading, accent)
}

fn draw_heading(ui: &mut Ui, heading: &str, accent: Color) -> Rect {
    ui.output.title = heading.to_lowercase();
    if !heading.is_empty() {
        ui.canvas.text(24, 14, heading, Style::heading(accent, 3));
        ui.canvas.fill(Rect::new(24, 43, SCREEN.w - 48, 1), accent.darker());
    }
    Rect::new(24, 52, SCREEN.w - 48, SCREEN.h - 52 - HINT_BAR_HEIGHT - 6)
}

/// Every seat's figure, in a row that stands on `y`.
pub(crate) fn draw_crowd(ui: &mut Ui, middle: i32, y: i32) {
    let Some(multiplayer) = ui.cabinets.for_friends().multiplayer else { return };
    for (column, seat) in (-7..).step_by(2).zip(SeatId::all()) {
        (multiplayer.portrait)(&mut ui.canvas, (middle + column * 26, y), seat, 2);
    }
}

pub(crate) fn panel(canvas: &mut Canvas, area: Rect, border: Color) {
    canvas.wash(Rect { x: area.x + 3, y: area.y + 3, ..area }, INK, 0.6);
    canvas.pill(area, border);
    canvas.fill(area.inset(1), PANEL);
}

/// A box with a heading, over the dimmed screen. Gives its inside, which is `width` by `height`.
pub(crate) fn dialog(ui: &mut Ui, heading: &str, accent: Color, width: i32, height: i32) -> Rect {
    let left = ui.output.taken_columns;
    let free = Rect::new(left, 0, SCREEN.w - left, SCREEN.h - HINT_BAR_HEIGHT);
    let outer =
        free.centred(width + 2 * DIALOG_MARGIN, height + DIALOG_HEADING + 2 * DIALOG_MARGIN);
    let canvas = &mut ui.canvas;
    canvas.wash(SCREEN, NIGHT, 0.55);
    panel(canvas, outer, EDGE);
    canvas.fill(Rect::new(outer.x + 1, outer.y, outer.w - 2, 2), accent);
    let inner = outer.inset(DIALOG_MARGIN);
    let style = Style::heading(accent, 3).centred().at_most(inner.w);
    canvas.text(inner.middle(), inner.y, heading, style);
    inner.below(DIALOG_HEADING)
}

/// Fills an area that has nothing to list: with why `query` failed, that it is still open, or
/// else with `empty`.
pub(crate) fn notice(ui: &mut Ui, area: Rect, query: &Query, empty: &str) {
    let (text, color) = match &query.error {
        Some(error) => (error.as_str(), ui.hues().red.lighter()),
        None if query.is_open() => ("Asking the server…", DIM),
        None => (empty, DIM),
    };
    ui.canvas.paragraph(area.centred(420, 64), text, Style::small(color).centred());
}

/// [`tabs`] that Tab and the side arrows move along too. Gives the one to open, if that changes.
pub(crate) fn tab_bar(
    ui: &mut Ui,
    hints: &mut Hints,
    labels: &[&str],
    open: usize,
    accent: Color,
) -> Option<usize> {
    let width: i32 =
        labels.iter().map(|it| ui.canvas.text_width(it, Style::small(TEXT)) + 16).sum();
    let clicked = tabs(ui, (SCREEN.w - 21 - width, 20), labels, open, accent);
    let beside = |step: i32| wrapped(open, step, labels.len());
    let next = hints.offer(ui, Position::Tab, &labels[beside(1)].to_lowercase());
    clicked.or(next.then_some(1).or_else(|| ui.horizontal()).map(beside))
}

/// A row of tabs from `x`, `y`. Gives the one that was clicked.
pub(crate) fn tabs(
    ui: &mut Ui,
    (mut x, y): (i32, i32),
    labels: &[&str],
    open: usize,
    accent: Color,
) -> Option<usize> {
    let mut clicked = None;
    for (index, label) in labels.iter().enumerate() {
        let area = Rect::new(x, y, ui.canvas.text_width(label, Style::small(TEXT)) + 13, 15);
        let (back, front) = if index == open { (accent, INK) } else { (EDGE.darker(), DIM) };
        ui.canvas.pill(area, back);
        ui.canvas.text(x + 7, y + 4, label, Style::small(front));
        if ui.click_in(area).is_some() {
            ui.sound(sounds::MENU_MOVE);
            clicked = Some(index);
        }
        x = area.right() + 3;
    }
    clicked
}
