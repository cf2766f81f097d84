//! Actions, the keys that they are bound to, and what those keys are called on this keyboard.

use std::collections::{BTreeMap, HashMap};

use arcade_games::{Key, SeatId};

use super::event::{Press, letter_of};
use crate::keys::{Chord, Position};

/// The controls of every game.
pub(crate) const GLOBAL_CONTROLS: &[Control] = &[
    Control::letter("help", "Help", 'h', Action::Help),
    Control::letter("mute", "Sound on or off", 'm', Action::Mute),
];

/// What a control does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    /// Presses a key of the game for the first, second or third player at the keyboard. A lone
    /// player has them all.
    Key(SeatId, Key),
    /// Doubles (true) or halves the pace of a demonstration.
    Pace(bool),
    /// Asks whether to leave the game.
    Quit,
    Help,
    Mute,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Trigger {
    /// The key in this place, whatever it shows.
    At(Position),
    /// The key that shows this letter, wherever it is.
    Letter(char),
}

/// An action, and its default key.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Control {
    /// The name in the settings file. It never changes.
    pub(crate) id: &'static str,
    pub(crate) label: &'static str,
    /// Neighbours of one group share a line in help.
    pub(crate) group: &'static str,
    /// What the footer of a match calls it, if it shows there. Neighbours with one hint share it.
    pub(crate) hint: Option<&'static str>,
    pub(crate) action: Action,
    /// The names of the only rules that have it, where the cabinet's others do not.
    only_in: Option<&'static [&'static str]>,
    trigger: Trigger,
    shift: bool,
}

impl Control {
    pub(crate) const fn at(
        id: &'static str,
        label: &'static str,
        key: Position,
        action: Action,
    ) -> Self {
        Self::new(id, label, Trigger::At(key), action)
    }

    /// A capital `letter` means with Shift.
    pub(crate) const fn letter(
        id: &'static str,
        label: &'static str,
        letter: char,
        action: Action,
    ) -> Self {
        let trigger = Trigger::Letter(letter.to_ascii_lowercase());
        Self { shift: letter.is_ascii_uppercase(), ..Self::new(id, label, trigger, action) }
    }

    const fn new(id: &'static str, label: &'static str, trigger: Trigger, action: Action) -> Self {
        Self { id, label, group: label, hint: None, action, only_in: None, trigger, shift: false }
    }

    pub(crate) const fn in_group(self, group: &'static str) -> Self {
        Self { group, ..self }
    }

    pub(crate) const fn hinted(self, hint: &'static str) -> Self {
        Self { hint: Some(hint), ..self }
    }

    pub(crate) const fn only_in(self, rules: &'static [&'static str]) -> Self {
        Self { only_in: Some(rules), ..self }
    }

    pub(crate) fn is_in(&self, rules: &str) -> bool {
        self.only_in.is_none_or(|only| only.contains(&rules))
    }

    /// Whether the action is live in a demonstration, or else in a game.
    pub(crate) fn applies(&self, is_demo: bool) -> bool {
        match self.action {
            Action::Key(..) => !is_demo,
            Action::Pace(_) => is_demo,
            Action::Quit | Action::Help | Action::Mute => true,
        }
    }
}

/// The player's bindings, on the player's layout.
#[derive(Default)]
pub(crate) struct Keymap {
    pub(super) rebound: BTreeMap<String, Chord>,
    /// What the layout puts on each key, as far as is known.
    layout: HashMap<Position, char>,
}

impl Keymap {
    pub(super) fn learn(&mut self, position: Position, symbol: char) {
        if position.us_label().len() == 1 && !symbol.is_whitespace() && !symbol.is_control() {
            self.layout.extend(letter_of(symbol, Some(position)).map(|letter| (position, letter)));
        }
    }

    fn binding(&self, control: &Control) -> (Trigger, bool) {
        match self.rebound.get(control.id) {
            Some(chord) => (Trigger::At(chord.position), chord.shift),
            None => (control.trigger, control.shift),
        }
    }

    /// The one action of `controls` that `press` means. A binding with Shift comes first, and one
    /// by position comes before one by letter, so no layout puts two actions on a key. A keypad key
    /// with no action of its own has that of its arrow.
    pub(crate) fn action<'a>(
        &self,
        controls: impl Iterator<Item = &'a Control>,
        press: &Press,
    ) -> Option<Action> {
        let rank = |control: &Control| match self.binding(control) {
            (_, true) if !press.shift => None,
            (Trigger::At(key), shift) if press.position == Some(key) => Some((!shift, 0)),
            (Trigger::Letter(letter), shift) if press.letter() == Some(letter) => Some((!shift, 1)),
            (Trigger::At(key), shift) if press.key() == Some(key) => Some((!shift, 2)),
            _ => None,
        };
        let ranked = controls.filter_map(|control| Some((rank(control)?, control.action)));
        ranked.min_by_key(|(rank, _)| *rank).map(|(_, action)| action)
    }

    /// What the key of `control` shows on this keyboard.
    pub(crate) fn label(&self, control: &Control) -> String {
        let (trigger, shift) = self.binding(control);
        let key = match trigger {
            Trigger::At(key) => self
                .layout
                .get(&key)
                .map_or(key.us_label().into(), |c| c.to_uppercase().to_string()),
            Trigger::Letter(letter) => letter.to_uppercase().to_string(),
        };
        if shift { format!("Shift+{key}") } else { key }
    }

    /// Another action of `controls` that is on the same key as `control` at the same time.
    pub(crate) fn conflict<'a>(
        &self,
        control: &Control,
        mut controls: impl Iterator<Item = &'a Control>,
    ) -> Option<&'a Control> {
        controls.find(|other| {
            let overlap =
                [true, false].iter().any(|&demo| control.applies(demo) && other.applies(demo));
            let share_rules =
                control.only_in.is_none_or(|own| own.iter().any(|it| other.is_in(it)));
            other.id != control.id
                && overlap
                && share_rules
                && self.label(other) == self.label(control)
        })
    }
}

#[cfg(test)]
mod tests {
    use Position::*;

    use super::*;

    const UP: Action = Action::Key(SeatId::FIRST, Key::Up);
    const RIGHT: Action = Action::Key(SeatId::FIRST, Key::Right);
    const MORE: Action = Action::Key(SeatId::FIRST, Key::RateUp);
    const FEWER: Action = Action::Key(SeatId::FIRST, Key::RateDown);
    const CONTROLS: [Control; 5] = [
        GLOBAL_CONTROLS[0],
        Control::at("up", "Up", KeyW, UP),
        Control::at("right", "Right", KeyD, RIGHT),
        Control::letter("more", "More", 'r', MORE),
        Control::letter("fewer", "Fewer", 'R', FEWER),
    ];

    fn action(keymap: &Keymap, position: Position, symbol: char, shift: bool) -> Option<Action> {
        let press =
            Press { position: Some(position), symbol: Some(symbol), shift, ..Press::default() };
        keymap.action(CONTROLS.iter(), &press)
    }

    #[test]
    fn steering_goes_by_position_and_commands_by_letter_on_any_layout() {
        let keymap = Keymap::default();
        for (layout, position, symbol, shift, expected) in [
            ("AZERTY", KeyW, 'z', false, Some(UP)),
            ("AZERTY", KeyZ, 'w', false, None),
            ("Dvorak", KeyJ, 'h', false, Some(Action::Help)),
            ("Dvorak", KeyH, 'd', false, None),
            ("Workman", KeyD, 'h', false, Some(RIGHT)),
            ("Russian", KeyH, 'р', false, Some(Action::Help)),
            ("Korean", KeyR, 'ㄱ', true, Some(FEWER)),
            ("Caps Lock", KeyR, 'R', false, Some(MORE)),
            ("Shift held", KeyW, 'w', true, Some(UP)),
        ] {
            assert_eq!(action(&keymap, position, symbol, shift), expected, "{layout}");
        }
    }

    #[test]
    fn a_keypad_arrow_steers_unless_it_is_bound_itself() {
        let mut keymap = Keymap::default();
        keymap.rebound.insert("up".into(), Chord { position: ArrowUp, shift: false });
        assert_eq!(action(&keymap, Numpad8, '8', false), Some(UP));
        keymap.rebound.insert("right".into(), Chord { position: Numpad8, shift: false });
        assert_eq!(action(&keymap, Numpad8, '8', false), Some(RIGHT));
    }

    #[test]
    fn labels_follow_the_layout() {
        let mut keymap = Keymap::default();
        keymap.learn(KeyW, 'z');
        keymap.learn(KeyD, 'в');
        assert_eq!(CONTROLS.map(|control| keymap.label(&control)), ["H", "Z", "D", "R", "Shift+R"]);
    }

    #[test]
    fn a_rebound_key_replaces_the_default_and_its_conflict_is_found() {
        let mut keymap = Keymap::default();
        keymap.rebound.insert("up".into(), Chord { position: KeyR, shift: false });
        assert_eq!(
            [action(&keymap, KeyW, 'w', false), action(&keymap, KeyR, 'r', false)],
            [None, Some(UP)]
        );
        let conflicts = CONTROLS
            .map(|control| keymap.conflict(&control, CONTROLS.iter()).map(|other| other.id));
        assert_eq!(conflicts, [None, Some("more"), None, Some("up"), None]);
    }
}
