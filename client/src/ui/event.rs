//! What the keyboard and the mouse tell the screens.

use crate::keys::Position;

/// Letters up to here are Latin.
const LAST_LATIN: char = '\u{24F}';

/// One thing that the player did.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    /// A key went down, or repeats.
    Press(Press),
    /// A key came up.
    Release(Position),
    /// Text from an input method or the clipboard.
    Text(String),
    /// What an input method is composing.
    Composing(String),
    /// The pointer moved to this pixel of the picture.
    Pointer(i32, i32),
    /// The main button went down on this pixel.
    Click(i32, i32),
    /// The wheel turned: 1 is down and -1 is up.
    Wheel(i32),
    /// The window gained or lost the keyboard.
    Focus(bool),
}

/// A key going down.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Press {
    /// Where the key is.
    pub position: Option<Position>,
    /// What the layout puts on the key, whatever Shift and Caps Lock say.
    pub symbol: Option<char>,
    /// What it types.
    pub text: Option<String>,
    /// Whether Shift is held.
    pub shift: bool,
    /// Whether the key was down already.
    pub repeat: bool,
}

impl Press {
    /// The key as menus and fields take it: the keypad's arrows are arrows.
    pub(crate) fn key(&self) -> Option<Position> {
        self.position.map(Position::off_keypad)
    }

    /// The letter for commands such as `h`.
    pub(crate) fn letter(&self) -> Option<char> {
        letter_of(self.symbol?, self.position)
    }
}

/// The lower-case Latin letter or sign that a key counts as. In another script that is the one
/// which such keyboards print beside it: the US layout's.
pub(crate) fn letter_of(symbol: char, position: Option<Position>) -> Option<char> {
    match symbol {
        ..=LAST_LATIN => symbol.to_lowercase().next(),
        _ => position?.us_label().parse::<char>().ok().map(|c| c.to_ascii_lowercase()),
    }
}
