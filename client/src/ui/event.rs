//! What the player's keys, mouse, fingers and gamepads tell the screens.

use serde::Deserialize;

use crate::draw::ActionId;
use crate::keys::Position;

/// Letters up to here are Latin.
const LAST_LATIN: char = '\u{24F}';

/// One thing that the player did.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    /// A key went down, or repeats.
    #[serde(skip)]
    Press(Press),
    /// A key came up.
    #[serde(skip)]
    Release(Position),
    /// Text from an input method or the clipboard.
    Text(String),
    /// What an input method is composing.
    Composing(String),
    /// The pointer moved to this pixel of the picture.
    Pointer(i32, i32),
    /// The main button went down on this pixel, or a finger lifted from it.
    Click(i32, i32),
    /// The main button or a finger went down on this pixel, which begins a stroke.
    Grab(i32, i32),
    /// The stroke has reached this pixel.
    Drag(i32, i32),
    /// The wheel turned: 1 is down and -1 is up.
    Wheel(i32),
    /// The window gained or lost the keyboard.
    Focus(bool),
    /// The page went out of sight, or came back. The browser may stop it at any time meanwhile.
    Hidden(bool),
    /// The player has changed over to this device.
    Device(Device),
    /// The browser's own text field now holds this.
    Edited(String),
    /// The player tapped the page's button for this action: forwards (1), or back (-1).
    Tap(ActionId, i32),
    /// The page's focus has moved to the button for this action.
    Select(ActionId),
    /// The player has said yes to the question of this action.
    #[serde(skip)]
    Agreed(ActionId),
    /// A finger that steers has landed, moved or lifted.
    Finger(Finger),
    /// On the gamepad with the first number, the game's button with the second went down or up.
    /// The buttons on the screen count as the first gamepad's.
    Button(usize, usize, bool),
    /// A gamepad has changed. The screens get it as keys, or as a stick and buttons.
    Gamepad(Gamepad),
    /// The stick of the gamepad with this number leans so many percent to the right and down.
    Stick(usize, (i32, i32)),
}

/// What the player steers with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Device {
    Keyboard,
    Touch,
    Gamepad,
}

/// A finger on the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub struct Finger {
    /// It is the same from landing to lifting.
    pub id: i32,
    /// Whether it landed on the left half (0) or the right (1), for two players at one screen.
    pub side: usize,
    /// Where it is, in CSS pixels. `None` once it has lifted.
    pub at: Option<(i32, i32)>,
}

/// The state of one gamepad.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub struct Gamepad {
    /// Which player's it is, from 0.
    pub index: usize,
    /// How far the left stick leans to the right and down, in percent.
    pub stick: (i32, i32),
    /// A bit for each button that is down, numbered as on the web's standard gamepad.
    pub buttons: u32,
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
