//! Turning winit's key events into the app's events.

use winit::event::KeyEvent;
use winit::keyboard::{Key, ModifiersState, NamedKey, PhysicalKey};
use winit::platform::modifier_supplement::KeyEventExtModifierSupplement;

use crate::keys::Position;
use crate::ui::{Event, Press};

/// What a key event means.
pub(super) enum Meaning {
    Event(Event),
    Paste,
}

pub(super) fn read(event: &KeyEvent, modifiers: ModifiersState) -> Option<Meaning> {
    let unmodified = event.key_without_modifiers();
    let position = position(event, &unmodified);
    if !event.state.is_pressed() {
        return position.map(|position| Meaning::Event(Event::Release(position)));
    }
    // AltGr, which types letters, arrives as Ctrl with Alt on Windows.
    let is_shortcut = modifiers.super_key() || (modifiers.control_key() && !modifiers.alt_key());
    let text = event.text.as_ref().filter(|text| !is_shortcut && !text.contains(char::is_control));
    let press = Press {
        position,
        symbol: if let Key::Character(symbol) = &unmodified { symbol.chars().next() } else { None },
        text: text.map(ToString::to_string),
        shift: modifiers.shift_key(),
        repeat: event.repeat,
    };
    let is_paste = (is_shortcut && press.letter() == Some('v'))
        || (press.shift && position == Some(Position::Insert));
    Some(if is_paste { Meaning::Paste } else { Meaning::Event(Event::Press(press)) })
}

/// Esc and Enter go by meaning, since people move the one and keyboards have two of the other.
fn position(event: &KeyEvent, unmodified: &Key) -> Option<Position> {
    match (unmodified, event.physical_key) {
        (Key::Named(NamedKey::Escape), _) => Some(Position::Escape),
        (Key::Named(NamedKey::Enter), _) => Some(Position::Enter),
        (Key::Named(NamedKey::Backspace), _) => Some(Position::Backspace),
        (_, PhysicalKey::Code(code)) => Position::of_code(code),
        (_, PhysicalKey::Unidentified(_)) => None,
    }
}
