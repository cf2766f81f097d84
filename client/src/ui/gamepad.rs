//! Gamepads: a stick and buttons in a match, and keys everywhere else.

use arcade_games::Key;
use serde::Deserialize;

use super::pad::Steering;
use super::{Event, Press};
use crate::keys::Position;

/// What the first buttons of the web's standard gamepad usually show.
pub(super) const BUTTON_LABELS: [&str; 6] = ["A", "B", "X", "Y", "LB", "RB"];
const START: usize = 9;
/// The directional pad.
const UP: usize = 12;
const DOWN: usize = 13;
const LEFT: usize = 14;
const RIGHT: usize = 15;
/// The keys that the first buttons are in a menu.
const MENU_KEYS: [Position; 6] = [
    Position::Enter,
    Position::Escape,
    Position::Space,
    Position::Tab,
    Position::PageUp,
    Position::PageDown,
];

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

/// What a gamepad calls the button that does the job of `key`.
pub(super) fn label_of(key: Position) -> Option<&'static str> {
    match key {
        // B is the way back too, but not in a match.
        Position::Escape => Some("Start"),
        _ => MENU_KEYS.iter().position(|&known| known == key).map(|index| BUTTON_LABELS[index]),
    }
}

impl Gamepad {
    fn is_down(self, button: usize) -> bool {
        self.buttons >> button & 1 == 1
    }

    fn lean(self) -> (i32, i32) {
        let axis =
            |less, more| 100 * (i32::from(self.is_down(more)) - i32::from(self.is_down(less)));
        Some((axis(LEFT, RIGHT), axis(UP, DOWN))).filter(|&way| way != (0, 0)).unwrap_or(self.stick)
    }

    fn arrow(self) -> Option<Position> {
        Steering::FourWay.of_stick(self.lean()).first().map(|key| match key {
            Key::Up => Position::ArrowUp,
            Key::Down => Position::ArrowDown,
            Key::Left => Position::ArrowLeft,
            _ => Position::ArrowRight,
        })
    }

    /// Whether it does more than lie there, with a stick that drifts.
    pub(super) fn is_in_use(self) -> bool {
        self.buttons != 0 || self.arrow().is_some()
    }

    /// What the player has done since the gamepad was as `before`.
    pub(super) fn events_since(self, before: Self, is_in_match: bool) -> Vec<Event> {
        let has_changed = |&button: &usize| self.is_down(button) != before.is_down(button);
        let changed = (0..MENU_KEYS.len()).filter(has_changed);
        let (mut events, mut keys) = (Vec::new(), Vec::new());
        if is_in_match {
            events.extend(
                changed.map(|button| Event::Button(self.index, button, self.is_down(button))),
            );
            events.push(Event::Stick(self.index, self.lean()));
        } else {
            keys.extend(changed.filter(|&button| self.is_down(button)).map(|i| MENU_KEYS[i]));
            keys.extend(self.arrow().filter(|&arrow| before.arrow() != Some(arrow)));
        }
        keys.extend((self.is_down(START) && has_changed(&START)).then_some(Position::Escape));
        for key in keys {
            let press = Press { position: Some(key), ..Press::default() };
            events.extend([Event::Press(press), Event::Release(key)]);
        }
        events
    }
}
