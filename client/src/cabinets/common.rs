//! Small parts that every cabinet uses.

use crate::draw::{Canvas, Rect, Role, Style};
use crate::ui::Tag;

/// States one figure of a HUD in the content, such as a gauge's.
pub(super) fn record_reading(canvas: &mut Canvas, label: &str, value: &str) {
    canvas.block(Role::Figure, |canvas| {
        canvas.content.describe((0, 0), label);
        canvas.content.describe((1, 0), value);
    });
}

/// Draws one figure of a HUD and gives its width. The content has it with its `label`, which the
/// picture may show as an icon or not at all.
pub(super) fn draw_reading(
    canvas: &mut Canvas,
    label: &str,
    (x, y): (i32, i32),
    value: &str,
    style: Style,
) -> i32 {
    record_reading(canvas, label, value);
    canvas.text(x, y, value, style.decoration())
}

/// States a player in the content: their figure at `portrait`, who they are, and how they stand.
pub(super) fn record_player(canvas: &mut Canvas, tag: &Tag, portrait: Rect, standing: &str) {
    let who = if tag.is_you { format!("{} (you)", tag.name) } else { tag.full_name() };
    let standing = if tag.is_away { &format!("{standing}, away") } else { standing };
    canvas.block(Role::Figure, |canvas| {
        canvas.content.illustrate(portrait);
        record_reading(canvas, &who, standing);
    });
}

/// A time as in `2:05`.
pub(super) fn clock_text(seconds: impl Into<u64>) -> String {
    let seconds = seconds.into();
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

/// The offset of a picture that shakes by up to `pixels`, with a `force` from 0 to 1.
pub(super) fn shake_offset(pixels: f32, force: f32, clock: f32) -> (i32, i32) {
    let swing = |rate: f32| ((clock * rate).sin() * pixels * force) as i32;
    (swing(90.0), swing(70.0))
}
