//! The home server's own corner of the arcade's menu: its name and its messages.

use arcade_protocol::{About, printable};

use crate::draw::{Color, EDGE, Rect, Role, Style, TEXT};
use crate::ui::Ui;
use crate::ui::widgets::panel;

const MARGIN: i32 = 8;
const NAME_HEIGHT: i32 = 20;
const GAP: i32 = 4;

/// Draws a panel from the top of `area`, as tall as `notes` need, and gives its frame.
pub(super) fn draw(ui: &mut Ui, area: Rect, name: Option<&str>, notes: &[(String, Color)]) -> Rect {
    let (gold, canvas, mut inner) = (ui.hues().gold, &mut ui.canvas, area.inset(MARGIN));
    let heights: Vec<i32> = notes
        .iter()
        .map(|(text, _)| canvas.paragraph_height(inner.w, text, Style::small(TEXT)) + GAP)
        .collect();
    let height = name.map_or(0, |_| NAME_HEIGHT) + heights.iter().sum::<i32>();
    if height == 0 {
        return Rect { h: 0, ..area };
    }
    let frame = Rect { h: (height + MARGIN).min(area.h), ..area };
    panel(canvas, frame, EDGE);
    if let Some(name) = name {
        canvas.text(inner.x, inner.y, &printable(name), Style::name(gold).at_most(inner.w));
        inner = inner.below(NAME_HEIGHT);
    }
    for ((text, color), height) in notes.iter().zip(heights) {
        canvas.block(Role::Status, |canvas| canvas.paragraph(inner, text, Style::small(*color)));
        inner = inner.below(height);
    }
    frame
}

pub(super) fn notes(ui: &Ui, about: &About) -> Vec<(String, Color)> {
    let hues = ui.hues();
    let notes = [(&about.announcement, hues.gold), (&about.motd, TEXT)];
    notes.into_iter().filter_map(|(text, color)| Some((printable(text.as_ref()?), color))).collect()
}
