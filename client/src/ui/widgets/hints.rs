//! The bar of key hints at the bottom of every screen. A hint is also a button.
//!
//! The bar is too thin for a finger. On a touch screen the shell shows its buttons, and it is empty.

use crate::draw::{Canvas, DIM, EDGE, INK, Rect, SCREEN, Style, TEXT};
use crate::keys::Position;
use crate::ui::{Device, HINT_BAR_HEIGHT, TouchTarget, Ui, gamepad, sounds};

pub(super) const BAR: Rect = SCREEN.below(SCREEN.h - HINT_BAR_HEIGHT);
pub(super) const TEXT_Y: i32 = BAR.y + 5;
const MARGIN: i32 = 8;

/// Draws a key whose label is at height `y`, and gives its width.
pub(crate) fn keycap(canvas: &mut Canvas, x: i32, y: i32, label: &str) -> i32 {
    let width = canvas.text_width(label, Style::small(TEXT)) + 5;
    canvas.pill(Rect::new(x, y - 2, width, 12), EDGE);
    canvas.text(x + 3, y, label, Style::small(TEXT));
    width
}

fn label(ui: &Ui, key: Position) -> &'static str {
    gamepad::label_of(key).filter(|_| ui.device == Device::Gamepad).unwrap_or(key.us_label())
}

pub(crate) struct Hints {
    x: i32,
}

impl Hints {
    pub(crate) fn bar(ui: &mut Ui) -> Self {
        ui.canvas.fill(BAR, INK);
        Self { x: MARGIN }
    }

    /// Says what some keys do.
    pub(crate) fn tell(&mut self, ui: &mut Ui, keys: &str, action: &str) {
        if ui.device != Device::Touch {
            self.x += keycap(&mut ui.canvas, self.x, TEXT_Y, keys) + 4;
            self.x += ui.canvas.text(self.x, TEXT_Y, action, Style::small(DIM)) + 10;
            ui.output.hints_end = self.x;
        }
    }

    /// Shows a hint, and tells whether it was clicked or tapped.
    pub(crate) fn button(&mut self, ui: &mut Ui, keys: &str, action: &str) -> bool {
        let start = self.x;
        self.tell(ui, keys, action);
        let is_tapped = ui.target(TouchTarget::Hint { label: action.into() }).is_some();
        is_tapped || ui.click_in(Rect { x: start, w: self.x - start, ..BAR }).is_some()
    }

    /// A [`Self::button`] that its key presses too.
    pub(crate) fn offer(&mut self, ui: &mut Ui, key: Position, action: &str) -> bool {
        let taken = self.button(ui, label(ui, key), action) || ui.pressed(key);
        if taken {
            ui.sound(if key == Position::Escape { sounds::MENU_BACK } else { sounds::MENU_CHOOSE });
        }
        taken
    }

    /// The hints of a menu.
    pub(crate) fn choosing(mut self, ui: &mut Ui) -> Self {
        self.tell(ui, "↑↓", "move");
        self.tell(ui, label(ui, Position::Enter), "choose");
        self
    }

    /// Ends the bar with the way back, which closes the screen, and the home server's name.
    pub(crate) fn back(mut self, ui: &mut Ui) {
        if self.offer(ui, Position::Escape, "back") {
            ui.pop();
        }
        self.home(ui);
    }

    pub(crate) fn home(self, ui: &mut Ui) {
        self.server(ui, &ui.home_name());
    }

    pub(crate) fn server(self, ui: &mut Ui, name: &str) {
        self.aside(ui, &format!("server: {name}"), Style::small(DIM));
    }

    /// Ends the bar with `text` on its right.
    pub(crate) fn aside(self, ui: &mut Ui, text: &str, style: Style) {
        let right = BAR.right() - MARGIN;
        ui.canvas.text(right, TEXT_Y, text, style.right().at_most(right - self.x));
    }
}
