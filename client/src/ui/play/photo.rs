//! The crash that ended a game: named where it happened, and then kept in view beside the result.

use crate::draw::{INK, Point, Rect, Role, SCREEN, Stamp, Style, TEXT};
use crate::ui::widgets::panel;
use crate::ui::{Crash, Ui};

/// The side of the part of the screen that the photo shows.
const CROP: i32 = 72;
/// Where a crop may lie: under the status line, and a little past the screen, so that its edge shows.
const FIELD: Rect = Rect::new(-16, 22, SCREEN.w + 32, SCREEN.h - 22);
const ZOOM: i32 = 2;
const MARGIN: i32 = 6;
const PAPER: Rect = Rect::new(12, 70, CROP * ZOOM + 2 * MARGIN, CROP * ZOOM + 2 * MARGIN + 44);

/// Rings the crash, and writes its cause where that hides nothing of it.
pub(crate) fn mark_crash(ui: &mut Ui, crash: &Crash, age: f32) {
    let ((x, y), canvas) = (crash.at, &mut ui.canvas);
    let radius = 24.0 + 80.0 * (1.0 - 4.0 * age).max(0.0);
    canvas.ring(Point::new(x as f32, y as f32), radius, 2.0, TEXT, 0.9);
    let style = Style::name(TEXT).centred().at_most(SCREEN.w - 24);
    let width = canvas.text_width(&crash.words, style) + 16;
    let top = if y < SCREEN.h / 2 { y + 34 } else { y - 58 };
    let area = Rect::new((x - width / 2).clamp(4, SCREEN.w - width - 4), top, width, 24);
    panel(canvas, area, TEXT);
    canvas
        .block(Role::Status, |canvas| canvas.text(area.middle(), area.y + 5, &crash.words, style));
}

pub(super) struct Photo {
    picture: Stamp,
    words: String,
}

impl Photo {
    /// The widest inside of a dialog that fits beside it.
    pub(super) const ROOM_BESIDE: i32 = SCREEN.w - PAPER.right() - 32;

    /// Takes it from the screen as it is, and keeps dialogs clear of where it will lie.
    pub(super) fn take(ui: &mut Ui, Crash { at: (x, y), words }: Crash) -> Self {
        ui.output.taken_columns = PAPER.right();
        let x = (x - CROP / 2).clamp(FIELD.x, FIELD.right() - CROP);
        let y = (y - CROP / 2).clamp(FIELD.y, FIELD.bottom() - CROP);
        let crop = Rect::new(x, y, CROP, CROP);
        Self { picture: ui.canvas.photograph(crop, ZOOM), words }
    }

    pub(super) fn draw(&self, ui: &mut Ui) {
        let (inner, canvas) = (PAPER.inset(MARGIN), &mut ui.canvas);
        canvas.wash(Rect { x: PAPER.x + 3, y: PAPER.y + 3, ..PAPER }, INK, 0.6);
        canvas.fill(PAPER, TEXT);
        canvas.stamp(inner.middle(), inner.y + inner.w / 2, &self.picture);
        canvas.paragraph(inner.below(inner.w + 7), &self.words, Style::small(INK).centred());
        // It is drawn last, and read straight after the heading.
        canvas.content.bring_forward(1, |_| true);
    }
}
