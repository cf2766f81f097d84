//! A game's own menu, over the game playing by itself.

use super::{Hints, Item, Menu, panel};
use crate::draw::{EDGE, NIGHT, Rect, SCREEN, Style, TEXT};
use crate::ui::{Cabinet, Demo, Ui, sounds};

const MENU_AREA: Rect = Rect::new(24, 104, 284, 230);
const ABOUT_AREA: Rect = Rect::new(336, 104, 280, 200);
const ABOUT_MARGIN: i32 = 12;

#[derive(Default)]
pub(crate) struct GameMenu {
    demo: Demo,
    pub(crate) menu: Menu,
}

impl GameMenu {
    /// Shows the game's title over `subtitle`, then `items` and what the selected one is about.
    /// Esc closes the screen.
    pub(crate) fn show<T: Copy>(
        &mut self,
        ui: &mut Ui,
        cabinet: &Cabinet,
        subtitle: &str,
        items: &[Item<T>],
    ) -> Option<(T, i32)> {
        let accent = ui.accent(cabinet);
        ui.output.title = format!("{} - menu", cabinet.title);
        ui.output.tune = Some(sounds::MENU);
        self.demo.draw(ui, cabinet);
        shade_for_menu(ui);
        ui.canvas.text(24, 28, &cabinet.title.to_uppercase(), Style::heading(accent, 6));
        ui.canvas.text(26, 82, subtitle, Style::small(TEXT).shadowed());
        let pick = self.menu.show(ui, MENU_AREA, items, accent);
        about(ui, self.menu.about(items));
        Hints::bar(ui).choosing(ui).back(ui);
        pick
    }
}

/// Darkens a demo, most of all on the left, where the menu goes.
pub(in crate::ui) fn shade_for_menu(ui: &mut Ui) {
    const STRIP: i32 = 16;
    for x in (0..SCREEN.w).step_by(STRIP as usize) {
        let clear = ((x - 220) as f32 / 220.0).clamp(0.0, 1.0);
        ui.canvas.wash(Rect { x, w: STRIP, ..SCREEN }, NIGHT, 0.85 - 0.6 * clear);
    }
}

/// A note beside the menu.
pub(in crate::ui) fn about(ui: &mut Ui, text: &str) {
    if text.is_empty() {
        return;
    }
    let (inner, style) = (ABOUT_AREA.inset(ABOUT_MARGIN), Style::small(TEXT));
    let h = ui.canvas.paragraph_height(inner.w, text, style) + 2 * ABOUT_MARGIN - 4;
    let area = Rect { y: 332 - h, h, ..ABOUT_AREA };
    panel(&mut ui.canvas, area, EDGE);
    ui.canvas.paragraph(Rect { y: area.y + ABOUT_MARGIN, ..inner }, text, style);
}
