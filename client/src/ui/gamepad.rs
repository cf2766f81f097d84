//! Gamepads: a stick and buttons in a match, and keys everywhere else.

use arcade_games::Key;

use super::event::{Event, Gamepad, Press};
use super::pad::Steering;
use crate::keys::Position;

/// What the first buttons of the web's standard gamepad usually show.
pub(crate) const BUTTON_LABELS: [&str; 6] = ["A", "B", "X", "Y", "LB", "RB"];
const START: usize = 9;
/// The directional pad.
const UP: usize = 12;
const DOWN: usize = 13;
const LEFT: usize = 14;
const RIGHT: usize = 15;
/// The keys that the first buttons are in a menu. The other buttons go to the hints, in turn.
pub(crate) const MENU_KEYS: [Position; 2] = [Position::Enter, Position::Escape];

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
        let (mut events, mut keys) = (Vec::new(), Vec::new());
        for button in (0..BUTTON_LABELS.len()).filter(has_changed) {
            match MENU_KEYS.get(button).filter(|_| !is_in_match) {
                Some(&key) => keys.extend(self.is_down(button).then_some(key)),
                None => events.push(Event::Button(self.index, button, self.is_down(button))),
            }
        }
        if is_in_match {
            events.push(Event::Stick(self.index, self.lean()));
        } else {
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
