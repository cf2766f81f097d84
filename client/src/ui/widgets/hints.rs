//! The bar of key hints at the bottom of every screen. A hint is also a button.
//!
//! The bar is too thin for a finger. On a touch screen it is empty, and the page has its buttons.

use super::item::ItemId;
use crate::draw::{ActionId, Canvas, Color, DIM, EDGE, INK, Rect, Role, SCREEN, Style, TEXT};
use crate::keys::Position;
use crate::ui::{BUTTON_LABELS, Device, Event, HINT_BAR_HEIGHT, MENU_KEYS, Question, Ui, sounds};

pub(super) const BAR: Rect = SCREEN.below(SCREEN.h - HINT_BAR_HEIGHT);
pub(super) const TEXT_Y: i32 = BAR.y + 5;
pub(crate) const PASTE_KEYS: &str = if cfg!(target_os = "macos") { "Cmd+V" } else { "Ctrl+V" };
const MARGIN: i32 = 8;

/// Draws a key whose label is at height `y`, and gives its width.
pub(crate) fn keycap(canvas: &mut Canvas, x: i32, y: i32, label: &str) -> i32 {
    let width = canvas.text_width(label, Style::small(TEXT)) + 5;
    canvas.pill(Rect::new(x, y - 2, width, 12), EDGE);
    canvas.text(x + 3, y, label, Style::small(TEXT));
    width
}

pub(crate) struct Hints {
    x: i32,
    /// The gamepad's button for the next hint that has none of its own.
    next_button: usize,
}

impl Hints {
    pub(crate) fn bar(ui: &mut Ui) -> Self {
        ui.canvas.fill(BAR, INK);
        Self { x: MARGIN, next_button: MENU_KEYS.len() }
    }

    /// Says what some keys do. True if it is clicked.
    pub(crate) fn tell(&mut self, ui: &mut Ui, keys: &str, action: &str) -> bool {
        let start = self.x;
        if ui.device != Device::Touch {
            self.x += ui.canvas.decoration(|canvas| keycap(canvas, start, TEXT_Y, keys)) + 4;
            self.x += ui.canvas.text(self.x, TEXT_Y, action, Style::small(DIM).decoration()) + 10;
            ui.output.hints_end = self.x;
        }
        ui.click_in(Rect { x: start, w: self.x - start, ..BAR }).is_some()
    }

    /// A key for something that a menu on the screen offers too, and that so needs no button.
    pub(crate) fn shortcut(&mut self, ui: &mut Ui, key: Position, action: &str) -> bool {
        let keys = fixed_label(ui, key).unwrap_or(key.us_label());
        let is_chosen = self.tell(ui, keys, action) || ui.pressed(key);
        sound(ui, is_chosen, key == Position::Escape)
    }

    /// Offers an action on `key`. True if the player takes it.
    pub(crate) fn offer(&mut self, ui: &mut Ui, key: Position, action: &str) -> bool {
        self.offer_asking(ui, key, action, None)
    }

    /// The same for one that is taken only after a yes to `question`.
    pub(crate) fn offer_asking(
        &mut self,
        ui: &mut Ui,
        key: Position,
        action: &str,
        question: Option<&Question>,
    ) -> bool {
        let id = ActionId::of(&key);
        let is_chosen = match fixed_label(ui, key) {
            Some(keys) => self.show(ui, id, keys, action),
            None => self.show_spare(ui, id, key.us_label(), action),
        } || ui.pressed(key);
        sound(ui, is_chosen, key == Position::Escape);
        ui.is_agreed(id, is_chosen, question)
    }

    /// Offers an action on the key that shows `letter`.
    pub(crate) fn letter(&mut self, ui: &mut Ui, letter: char, action: &str) -> bool {
        let keys = letter.to_ascii_uppercase().to_string();
        let is_pressed = ui.press().is_some_and(|it| !it.repeat && it.letter() == Some(letter));
        let is_chosen =
            self.show_spare(ui, ActionId::of(&letter), &keys, action) || ui.take_if(is_pressed);
        sound(ui, is_chosen, false)
    }

    /// Offers an action whose `keys` the caller reads. True if it is taken in another way.
    pub(crate) fn button(
        &mut self,
        ui: &mut Ui,
        id: impl ItemId,
        keys: &str,
        action: &str,
    ) -> bool {
        self.show_spare(ui, ActionId::of(&id), keys, action)
    }

    /// Gives the action a gamepad's next free button. In a match the game has them all.
    fn show_spare(&mut self, ui: &mut Ui, id: ActionId, keys: &str, action: &str) -> bool {
        if ui.device != Device::Gamepad {
            return self.show(ui, id, keys, action);
        }
        let button = self.next_button;
        self.next_button += 1;
        let label = BUTTON_LABELS.get(button).filter(|_| ui.output.pad.is_none());
        let is_down = matches!(ui.event, Some(Event::Button(_, down, true)) if down == button);
        self.show(ui, id, label.unwrap_or(&keys), action) || ui.take_if(is_down && label.is_some())
    }

    fn show(&mut self, ui: &mut Ui, id: ActionId, keys: &str, action: &str) -> bool {
        let role = Role::Hint { id, keys: keys.into() };
        ui.canvas.block(role, |canvas| canvas.content.describe((0, 0), action));
        self.tell(ui, keys, action) || ui.tap_on(id).is_some()
    }

    /// The hints of a menu.
    pub(crate) fn choosing(mut self, ui: &mut Ui) -> Self {
        self.tell(ui, "↑↓", "move");
        self.tell(ui, fixed_label(ui, Position::Enter).unwrap_or_default(), "choose");
        self
    }

    /// Ends the bar with the way back, which closes the screen, and the home server's name.
    pub(crate) fn back(mut self, ui: &mut Ui) {
        if self.offer(ui, Position::Escape, "back") {
            ui.pop();
        }
        self.server(ui, &ui.home_name());
    }

    pub(crate) fn server(self, ui: &mut Ui, name: &str) {
        self.aside(ui, &format!("server: {name}"));
    }

    /// Ends the bar with small print on its right.
    pub(crate) fn aside(self, ui: &mut Ui, text: &str) {
        self.end(ui, Role::Footer, text, DIM);
    }

    /// Ends the bar with a warning.
    pub(crate) fn warning(self, ui: &mut Ui, text: &str) {
        self.end(ui, Role::Status, text, ui.hues().orange);
    }

    /// The width that is left.
    pub(crate) fn room(&self) -> i32 {
        BAR.right() - MARGIN - self.x
    }

    fn end(self, ui: &mut Ui, role: Role, text: &str, color: Color) {
        let (right, style) =
            (BAR.right() - MARGIN, Style::small(color).right().at_most(self.room()));
        ui.canvas.block(role, |canvas| canvas.text(right, TEXT_Y, text, style));
    }
}

/// What the device calls `key`, if a gamepad has a button of its own for it.
fn fixed_label(ui: &Ui, key: Position) -> Option<&'static str> {
    let button = MENU_KEYS.iter().position(|&known| known == key)?;
    Some(match ui.device {
        Device::Gamepad if ui.output.pad.is_some() => "Start",
        Device::Gamepad => BUTTON_LABELS[button],
        _ => key.us_label(),
    })
}

/// Plays a hint's sound if it `is_chosen`, and gives that back.
fn sound(ui: &mut Ui, is_chosen: bool, goes_back: bool) -> bool {
    if is_chosen {
        ui.sound(if goes_back { sounds::MENU_BACK } else { sounds::MENU_CHOOSE });
    }
    is_chosen
}
