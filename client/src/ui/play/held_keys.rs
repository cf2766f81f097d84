//! What the player holds down. Keys, fingers and gamepads are equal here.

use std::collections::HashMap;

use arcade_games::{Input, Key, SeatId};

use crate::keys::Position;
use crate::session::Play;
use crate::ui::{Event, Finger, Pad, Stroke};

/// What holds a key of the game.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Source {
    /// `None` for a key with no known position.
    Key(Option<Position>),
    Finger(i32),
    Stick(usize),
    Button(usize, usize),
}

pub(super) struct HeldKeys {
    /// See [`Scene::is_mirrored`](crate::ui::Scene::is_mirrored).
    pub(super) is_mirrored: bool,
    held: Vec<(Source, SeatId, Key)>,
    strokes: HashMap<i32, Stroke>,
}

impl HeldKeys {
    pub(super) fn new(is_mirrored: bool) -> Self {
        Self { is_mirrored, held: Vec::new(), strokes: HashMap::new() }
    }

    /// Lets `source` hold exactly `keys`.
    pub(super) fn hold(&mut self, play: &mut Play, source: Source, seat: SeatId, keys: &[Key]) {
        let turned = |&key: &Key| match key {
            Key::Left if self.is_mirrored => Key::Right,
            Key::Right if self.is_mirrored => Key::Left,
            _ => key,
        };
        let keys: Vec<Key> = keys.iter().map(turned).collect();
        self.release_where(play, |held, key| held == source && !keys.contains(&key));
        for key in keys {
            if !self.held.contains(&(source, seat, key)) {
                self.held.push((source, seat, key));
                play.input(Input::press(seat, key));
            }
        }
    }

    pub(super) fn release(&mut self, play: &mut Play, source: Source) {
        self.release_where(play, |held, _| held == source);
    }

    pub(super) fn release_all(&mut self, play: &mut Play) {
        self.strokes.clear();
        self.release_where(play, |_, _| true);
    }

    fn release_where(&mut self, play: &mut Play, is_up: impl Fn(Source, Key) -> bool) {
        let released: Vec<_> = self.held.extract_if(.., |held| is_up(held.0, held.2)).collect();
        for (_, seat, key) in released {
            // An arrow and a letter may hold the same key.
            if !self.held.iter().any(|held| (held.1, held.2) == (seat, key)) {
                play.input(Input::release(seat, key));
            }
        }
    }

    /// Follows fingers and gamepads. Where there are several `seats`, each has a side of the
    /// screen and a gamepad.
    pub(super) fn follow(&mut self, play: &mut Play, event: &Event, pad: &Pad, seats: &[SeatId]) {
        let player_on = |side: usize| side ^ usize::from(self.is_mirrored);
        let (source, player, keys) = match *event {
            Event::Finger(Finger { id, side, at: Some(at) }) => {
                let stroke = self.strokes.entry(id).or_insert_with(|| Stroke::new(at));
                (Source::Finger(id), player_on(side), stroke.move_to(at, pad.steering))
            }
            Event::Finger(Finger { id, side, at: None }) => {
                self.strokes.remove(&id);
                (Source::Finger(id), player_on(side), Vec::new())
            }
            Event::Stick(index, lean) => (Source::Stick(index), index, pad.steering.of_stick(lean)),
            Event::Button(gamepad, index, is_down) => {
                let key = pad.buttons.get(index).filter(|_| is_down).map(|&(_, key)| key);
                (Source::Button(gamepad, index), gamepad, key.into_iter().collect())
            }
            _ => return,
        };
        if let Some(&seat) = seats.get(player).or(seats.last()) {
            self.hold(play, source, seat, &keys);
        }
    }
}
