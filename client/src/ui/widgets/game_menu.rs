//! A game's own menu, over the game playing by itself.

use super::chrome::panel;
use super::demo::Demo;
use super::hints::Hints;
use super::item::{Item, ItemId};
use super::menu::Menu;
use crate::draw::{EDGE, NIGHT, Rect, Role, SCREEN, Style, TEXT};
use crate::ui::{Ui, sounds};

const MENU_AREA: Rect = Rect::new(24, 104, 284, 230);
const ABOUT_AREA: Rect = Rect::new(320, 104, 296, 230);
const ABOUT_MARGIN: i32 = 10;

#[derive(Default)]
pub(crate) struct GameMenu {
    demo: Demo,
    pub(crate) menu: Menu,
}

impl GameMenu {
    /// Shows `heading` over `subtitle`, then `items` and what the selected one is about, in front
    /// of the mode with these `rules`. Esc closes the screen.
    pub(crate) fn show<T: ItemId>(
        &mut self,
        ui: &mut Ui,
        rules: &str,
        [heading, subtitle]: [&str; 2],
        items: &[Item<T>],
    ) -> Option<(T, i32)> {
        let (cabinet, mode) = ui.cabinets.find(rules)?;
        let accent = ui.accent(cabinet);
        ui.output.title = format!("{} - menu", cabinet.title);
        ui.output.tune = Some(sounds::MENU);
        self.demo.draw(ui, mode);
        shade_for_menu(ui);
        ui.canvas
            .block(Role::Heading, |canvas| canvas.text(24, 28, heading, Style::heading(accent, 6)));
        ui.canvas.text(26, 82, subtitle, Style::small(TEXT).shadowed());
        let pick = self.menu.show(ui, MENU_AREA, items, accent);
        let beside = ABOUT_AREA.below(Menu::ROW * self.menu.index() as i32);
        draw_about(ui, beside, self.menu.about(items));
        Hints::bar(ui).choosing(ui).back(ui);
        pick
    }
}

/// Darkens a demo, most of all on the left, where the menu goes.
pub(crate) fn shade_for_menu(ui: &mut Ui) {
    const STRIP: i32 = 16;
    for x in (0..SCREEN.w).step_by(STRIP as usize) {
        let clear = ((x - 220) as f32 / 220.0).clamp(0.0, 1.0);
        ui.canvas.wash(Rect { x, w: STRIP, ..SCREEN }, NIGHT, 0.85 - 0.6 * clear);
    }
}

/// Draws what a menu's selected item does, from the top of `area` if it fits there.
pub(crate) fn draw_about(ui: &mut Ui, area: Rect, text: &str) {
    if text.is_empty() {
        return;
    }
    let style = Style::small(TEXT).decoration();
    let h = ui.canvas.paragraph_height(area.inset(ABOUT_MARGIN).w, text, style) + 2 * ABOUT_MARGIN;
    let frame = Rect { y: area.y.min(area.bottom() - h), h, ..area };
    panel(&mut ui.canvas, Rect { h: h - 4, ..frame }, EDGE);
    ui.canvas.paragraph(frame.inset(ABOUT_MARGIN), text, style);
}
