//! A row of tabs at the right of a page's heading.

use super::hints::Hints;
use super::menu::wrapped;
use crate::draw::{ActionId, Color, DIM, EDGE, INK, Rect, Role, SCREEN, Style, TEXT};
use crate::ui::{Ui, sounds};

/// Shows the tabs, and gives the one that was clicked or tapped.
pub(crate) fn tabs(ui: &mut Ui, labels: &[&str], open: usize, accent: Color) -> Option<usize> {
    let width = |ui: &mut Ui, label: &str| ui.canvas.text_width(label, Style::small(TEXT)) + 13;
    let mut x = SCREEN.w - 21 - labels.iter().map(|label| width(ui, label) + 3).sum::<i32>();
    let mut chosen = None;
    for (index, label) in labels.iter().enumerate() {
        let (id, is_open) = (ActionId::of(&("tab", index)), index == open);
        let area = Rect::new(x, 20, width(ui, label), 15);
        let (back, front) = if is_open { (accent, INK) } else { (EDGE.darker(), DIM.lighter()) };
        ui.canvas.pill(area, back);
        ui.canvas.block(Role::Tab { id, is_open }, |canvas| {
            canvas.text(x + 7, area.y + 4, label, Style::small(front))
        });
        if ui.click_in(area).or_else(|| ui.tap_on(id)).is_some() {
            ui.sound(sounds::MENU_MOVE);
            chosen = Some(index);
        }
        x = area.right() + 3;
    }
    chosen
}

/// [`tabs`] that the side arrows move along too.
pub(crate) fn tab_bar(
    ui: &mut Ui,
    hints: &mut Hints,
    labels: &[&str],
    open: usize,
    accent: Color,
) -> Option<usize> {
    let step = hints.tell(ui, "←→", "page").then_some(1).or_else(|| ui.horizontal());
    tabs(ui, labels, open, accent).or(step.map(|step| wrapped(open, step, labels.len())))
}
