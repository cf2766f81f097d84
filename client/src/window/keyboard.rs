//! Turning winit's key events into the app's events.

use winit::event::KeyEvent;
use winit::keyboard::{Key, ModifiersState, NamedKey, PhysicalKey};
use winit::platform::modifier_supplement::KeyEventExtModifierSupplement;

use crate::keys::Position;
use crate::ui::{Event, Press};

/// What is needed of a [`KeyEvent`], which tests cannot construct.
pub(super) struct Keystroke {
    physical: PhysicalKey,
    logical: Key,
    unmodified: Key,
    text: Option<String>,
    is_down: bool,
    repeat: bool,
}

/// What a key event means.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Meaning {
    Event(Event),
    Paste,
}

impl From<KeyEvent> for Keystroke {
    fn from(event: KeyEvent) -> Self {
        Self {
            physical: event.physical_key,
            unmodified: event.key_without_modifiers(),
            logical: event.logical_key,
            text: event.text.map(Into::into),
            is_down: event.state.is_pressed(),
            repeat: event.repeat,
        }
    }
}

impl Keystroke {
    pub(super) fn meaning(self, modifiers: ModifiersState) -> Option<Meaning> {
        let position = self.position();
        if !self.is_down {
            return position.map(|position| Meaning::Event(Event::Release(position)));
        }
        // Windows also reports the keys that an input method has taken for itself.
        if self.logical == NamedKey::Process {
            return None;
        }
        // AltGr, which types letters, arrives as Ctrl with Alt on Windows.
        let is_shortcut =
            modifiers.super_key() || (modifiers.control_key() && !modifiers.alt_key());
        let press = Press {
            position,
            symbol: match &self.unmodified {
                Key::Character(key) => key.chars().next(),
                _ => None,
            },
            text: self.text.filter(|text| !is_shortcut && !text.contains(char::is_control)),
            shift: modifiers.shift_key(),
            repeat: self.repeat,
        };
        let is_paste = (is_shortcut && press.letter() == Some('v'))
            || (press.shift && position == Some(Position::Insert));
        Some(if is_paste { Meaning::Paste } else { Meaning::Event(Event::Press(press)) })
    }

    /// Esc and Enter go by meaning, since people move the one and keyboards have two of the other.
    fn position(&self) -> Option<Position> {
        match (&self.unmodified, self.physical) {
            (Key::Named(NamedKey::Escape), _) => Some(Position::Escape),
            (Key::Named(NamedKey::Enter), _) => Some(Position::Enter),
            (Key::Named(NamedKey::Backspace), _) => Some(Position::Backspace),
            (_, PhysicalKey::Code(code)) => Position::of_code(code),
            (_, PhysicalKey::Unidentified(_)) => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use winit::keyboard::KeyCode;

    use super::*;

    #[test]
    fn a_key_that_an_input_method_has_taken_does_nothing() {
        for (code, key, position) in [
            (KeyCode::Enter, NamedKey::Enter, Position::Enter),
            (KeyCode::Tab, NamedKey::Tab, Position::Tab),
            (KeyCode::Escape, NamedKey::Escape, Position::Escape),
        ] {
            let meaning = |logical: NamedKey| {
                let (physical, logical, unmodified) = (code.into(), logical.into(), key.into());
                Keystroke {
                    physical,
                    logical,
                    unmodified,
                    text: None,
                    is_down: true,
                    repeat: false,
                }
                .meaning(ModifiersState::empty())
            };
            let press = Press { position: Some(position), ..Press::default() };
            assert_eq!(meaning(key), Some(Meaning::Event(Event::Press(press))));
            assert_eq!(meaning(NamedKey::Process), None);
        }
    }
}
