//! What is said about the snakes: whose each is, and what ended it.

use arcade_games::SeatId;
use arcade_games::party::Cause;

use crate::cabinets::legend::{ABOVE_HINTS, FIGURE};
use crate::draw::{Canvas, Color, Hues, Rect, SCREEN, Style, TEXT};
use crate::ui::widgets::panel;
use crate::ui::{Scene, Tag, seat_color};

/// A seat's colour, light enough to write in on a floor or on a bar of that colour.
pub(super) fn name_color(seat: SeatId, hues: &Hues) -> Color {
    seat_color(seat, hues).mix(TEXT, 0.35)
}

/// A sentence on the crash of `seat`, in a room whose furniture is `obstacle`.
pub(super) fn crash_words(scene: &Scene, seat: SeatId, cause: Cause, obstacle: &str) -> String {
    let name = |seat: SeatId, you: &'static str| match scene.tag(seat) {
        Tag { is_you: true, .. } => you,
        tag => &tag.name,
    };
    let (who, own) = (name(seat, "You"), if scene.tag(seat).is_you { "your" } else { "their" });
    match cause {
        Cause::Wall => format!("{who} hit the wall."),
        Cause::Furniture => format!("{who} hit {obstacle}."),
        Cause::Dark => format!("{who} got lost in the dark."),
        Cause::Body(other) if other == seat => format!("{who} bit {own} own tail."),
        Cause::Body(other) => format!("{who} ran into {}.", name(other, "you")),
        Cause::HeadOn(other) => format!("{who} met {} head on.", name(other, "you")),
        Cause::Left => format!("{who} left the party."),
    }
}

/// Shows a snake's keys beside its head, and perhaps its name.
pub(super) fn draw_tag(
    canvas: &mut Canvas,
    (x, y): (i32, i32),
    seat: SeatId,
    tag: &Tag,
    has_name: bool,
) {
    let keys = match (&tag.keys, tag.is_you) {
        (Some(keys), true) => format!("YOU: {keys}"),
        (keys, _) => keys.clone().unwrap_or_default(),
    };
    let name = if has_name { tag.name.as_str() } else { "" };
    let color = seat_color(seat, &canvas.hues);
    let [name_style, keys_style] =
        [Style::name(name_color(seat, &canvas.hues)), Style::small(TEXT)]
            .map(|style| style.centred().at_most(300).decoration());
    let name_height = if name.is_empty() { 0 } else { 19 };
    let height = name_height + if keys.is_empty() { 6 } else { 17 };
    let width = canvas.text_width(name, name_style).max(canvas.text_width(&keys, keys_style)) + 14;
    if name.is_empty() && keys.is_empty() {
        return;
    }
    // The key lies along the bottom.
    let top =
        if y + 16 + height < ABOVE_HINTS.bottom() - FIGURE.1 { y + 16 } else { y - 16 - height };
    let area = Rect::new((x - width / 2).clamp(2, SCREEN.w - width - 2), top, width, height);
    canvas.fill(Rect::new(x - 1, if top > y { y + 10 } else { y - 16 }, 2, 6), color);
    canvas.with_opacity(area, 0.7, |canvas| panel(canvas, area, color));
    canvas.text(area.middle(), area.y + 5, name, name_style);
    canvas.text(area.middle(), area.y + 5 + name_height, &keys, keys_style);
    if let Some(keys) = &tag.keys {
        let who = if tag.is_you { "You steer" } else { &format!("{} steers", tag.name) };
        canvas.content.describe((x, y), &format!("{who}: {keys}"));
    }
}
