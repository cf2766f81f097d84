//! Pages, panels and dialogs.

use arcade_games::{Dice, SeatId};

use crate::draw::{Canvas, Color, DIM, EDGE, INK, NIGHT, PANEL, Rect, Role, SCREEN, Style, TEXT};
use crate::ui::{HINT_BAR_HEIGHT, Ui};

const STARS: u32 = 70;
const DIALOG_MARGIN: i32 = 14;
const DIALOG_HEADING: i32 = 32;
const MAX_WORDS_HEIGHT: i32 = 200;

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

/// A [`page`] over the game that a [`Demo`](super::Demo) has just drawn.
pub(crate) fn page_over_demo(ui: &mut Ui, heading: &str, accent: Color) -> Rect {
    ui.canvas.wash(SCREEN, NIGHT, 0.85);
    draw_heading(ui, heading, accent)
}

fn draw_heading(ui: &mut Ui, heading: &str, accent: Color) -> Rect {
    ui.output.title = heading.to_lowercase();
    ui.canvas.content.blocks.clear();
    if !heading.is_empty() {
        ui.canvas
            .block(Role::Heading, |canvas| canvas.text(24, 14, heading, Style::heading(accent, 3)));
        ui.canvas.fill(Rect::new(24, 43, SCREEN.w - 48, 1), accent.darker());
    }
    Rect::new(24, 52, SCREEN.w - 48, SCREEN.h - 52 - HINT_BAR_HEIGHT - 6)
}

/// Every seat's figure, in a row that stands on `y`.
pub(crate) fn draw_crowd(ui: &mut Ui, middle: i32, y: i32) {
    let Some(multiplayer) = ui.cabinets.party().0.multiplayer else { return };
    for (column, seat) in (-7..).step_by(2).zip(SeatId::all()) {
        (multiplayer.portrait)(&mut ui.canvas, (middle + column * 26, y), seat, 2);
    }
}

pub(crate) fn panel(canvas: &mut Canvas, area: Rect, border: Color) {
    canvas.wash(Rect { x: area.x + 3, y: area.y + 3, ..area }, INK, 0.6);
    canvas.pill(area, border);
    canvas.fill(area.inset(1), PANEL);
}

/// A box with a heading, which takes the place of the screen in the content. Gives its inside,
/// which is `width` by `height`.
pub(crate) fn dialog(ui: &mut Ui, heading: &str, accent: Color, width: i32, height: i32) -> Rect {
    let left = ui.output.taken_columns;
    let free = Rect::new(left, 0, SCREEN.w - left, SCREEN.h - HINT_BAR_HEIGHT);
    let outer =
        free.centred(width + 2 * DIALOG_MARGIN, height + DIALOG_HEADING + 2 * DIALOG_MARGIN);
    let canvas = &mut ui.canvas;
    canvas.content.blocks.clear();
    canvas.wash(SCREEN, NIGHT, 0.55);
    panel(canvas, outer, EDGE);
    canvas.fill(Rect::new(outer.x + 1, outer.y, outer.w - 2, 2), accent);
    let inner = outer.inset(DIALOG_MARGIN);
    let style = Style::heading(accent, 3).centred().at_most(inner.w);
    canvas.block(Role::Heading, |canvas| canvas.text(inner.middle(), inner.y, heading, style));
    inner.below(DIALOG_HEADING)
}

/// A [`dialog`] that says `words`. Gives the area under them, which has this size.
pub(crate) fn text_dialog(
    ui: &mut Ui,
    heading: &str,
    words: &str,
    accent: Color,
    (width, height): (i32, i32),
) -> Rect {
    let style = Style::small(TEXT).centred();
    let taken = ui.canvas.paragraph_height(width, words, style).min(MAX_WORDS_HEIGHT) + 10;
    let area = dialog(ui, heading, accent, width, taken + height);
    status(ui, Rect { h: taken, ..area }, words, style);
    area.below(taken)
}

/// Writes a paragraph of news, which a screen reader speaks. Gives its height.
pub(crate) fn status(ui: &mut Ui, area: Rect, words: &str, style: Style) -> i32 {
    ui.canvas.block(Role::Status, |canvas| canvas.paragraph(area, words, style))
}

/// Writes a figure under its name, around the column `x`.
pub(crate) fn figure(canvas: &mut Canvas, (x, y): (i32, i32), name: &str, value: &str, scale: i32) {
    canvas.block(Role::Figure, |canvas| {
        canvas.text(x, y, &name.to_uppercase(), Style::small(DIM).centred());
        canvas.text(x, y + 11, value, Style::heading(TEXT, scale).centred());
    });
}
