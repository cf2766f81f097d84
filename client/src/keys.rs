//! Keys by their position on the keyboard, and the chords that settings store.

use serde::{Deserialize, Serialize};

macro_rules! positions {
    ($($name:ident $label:literal)+) => {
        /// A key's place on the keyboard, named as on a US layout.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[allow(missing_docs)]
        pub enum Position { $($name),+ }

        impl Position {
            const NAMES: &[(Self, &str)] = &[$((Self::$name, stringify!($name))),+];

            /// What the key shows on a US layout.
            pub(crate) const fn us_label(self) -> &'static str {
                match self { $(Self::$name => $label),+ }
            }

            #[cfg(feature = "window")]
            pub(crate) fn of_code(code: winit::keyboard::KeyCode) -> Option<Self> {
                match code {
                    $(winit::keyboard::KeyCode::$name => Some(Self::$name),)+
                    _ => None,
                }
            }
        }
    };
}

positions! {
    KeyA "A" KeyB "B" KeyC "C" KeyD "D" KeyE "E" KeyF "F" KeyG "G" KeyH "H" KeyI "I" KeyJ "J"
    KeyK "K" KeyL "L" KeyM "M" KeyN "N" KeyO "O" KeyP "P" KeyQ "Q" KeyR "R" KeyS "S" KeyT "T"
    KeyU "U" KeyV "V" KeyW "W" KeyX "X" KeyY "Y" KeyZ "Z"
    Digit0 "0" Digit1 "1" Digit2 "2" Digit3 "3" Digit4 "4" Digit5 "5" Digit6 "6" Digit7 "7"
    Digit8 "8" Digit9 "9"
    Numpad0 "Num0" Numpad1 "Num1" Numpad2 "Num2" Numpad3 "Num3" Numpad4 "Num4" Numpad5 "Num5"
    Numpad6 "Num6" Numpad7 "Num7" Numpad8 "Num8" Numpad9 "Num9" NumpadAdd "Num+"
    NumpadSubtract "Num-"
    Backquote "`" Minus "-" Equal "=" BracketLeft "[" BracketRight "]" Backslash "\\"
    Semicolon ";" Quote "'" Comma "," Period "." Slash "/"
    ArrowUp "↑" ArrowDown "↓" ArrowLeft "←" ArrowRight "→"
    Space "Space" Enter "Enter" Escape "Esc" Tab "Tab" Backspace "Backspace" Delete "Del"
    Insert "Ins" Home "Home" End "End" PageUp "PgUp" PageDown "PgDn"
    ControlLeft "L-Ctrl" ControlRight "R-Ctrl"
    F1 "F1" F2 "F2" F3 "F3" F4 "F4" F5 "F5" F6 "F6" F7 "F7" F8 "F8" F9 "F9" F10 "F10" F11 "F11"
    F12 "F12"
}

impl Position {
    /// The key with this name, in any case. The names are those that browsers use too.
    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::NAMES.iter().find(|(_, known)| known.eq_ignore_ascii_case(name)).map(|found| found.0)
    }

    /// Whether the key has a fixed meaning: the menu, help, fullscreen.
    pub(crate) fn is_reserved(self) -> bool {
        matches!(self, Self::Escape | Self::F1 | Self::F11)
    }

    /// The key whose job a keypad key also does. Any other key gives itself.
    pub(crate) fn off_keypad(self) -> Self {
        match self {
            Self::Numpad8 => Self::ArrowUp,
            Self::Numpad2 => Self::ArrowDown,
            Self::Numpad4 => Self::ArrowLeft,
            Self::Numpad6 => Self::ArrowRight,
            Self::Numpad7 => Self::Home,
            Self::Numpad1 => Self::End,
            Self::Numpad9 => Self::PageUp,
            Self::Numpad3 => Self::PageDown,
            other => other,
        }
    }
}

/// A key that the player chose for an action, written as `KeyW` or `Shift+KeyR`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct Chord {
    pub(crate) position: Position,
    pub(crate) shift: bool,
}

const SHIFT: &str = "Shift";

impl TryFrom<String> for Chord {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let shifted =
            text.split_once('+').filter(|(held, _)| held.trim().eq_ignore_ascii_case(SHIFT));
        let name = shifted.map_or(&*text, |(_, name)| name).trim();
        match Position::named(name) {
            Some(position) if position.is_reserved() => Err(format!("{name} cannot be rebound")),
            Some(position) => Ok(Self { position, shift: shifted.is_some() }),
            None => Err(format!("\"{text}\" is no key such as KeyW, ArrowUp or Shift+Space")),
        }
    }
}

impl From<Chord> for String {
    fn from(chord: Chord) -> Self {
        let Chord { position, shift } = chord;
        if shift { format!("{SHIFT}+{position:?}") } else { format!("{position:?}") }
    }
}
