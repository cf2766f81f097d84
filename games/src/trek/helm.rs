//! Turns key events into presses, held keys and a heading.

use serde::{Deserialize, Serialize};

use super::space::{Heading, Vector};
use crate::{Direction, Input, Key};

/// Two fingers never lift on the same tick, so a release waits this long before it steers.
pub(super) const GRACE_TICKS: u8 = 6;

/// What the game remembers of the keyboard.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Helm {
    /// The keys that are down, the latest last.
    pub held: Vec<Key>,
    /// Ticks until the arrows that are still down steer, after one was let go.
    pub grace: u8,
}

impl Helm {
    /// Takes a tick's events. Returns the keys that went down, and the new heading if there is one.
    pub(crate) fn read(&mut self, events: &[Input]) -> (Vec<Key>, Option<Heading>) {
        let mut steers = self.grace == 1;
        self.grace = self.grace.saturating_sub(1);
        let mut pressed = Vec::new();
        for event in events.iter().filter(|event| event.is_solo_key()) {
            if event.down == self.held.contains(&event.key) {
                continue;
            }
            let is_arrow = Direction::of_key(event.key).is_some();
            if event.down {
                self.held.push(event.key);
                pressed.push(event.key);
                steers |= is_arrow;
            } else {
                self.held.retain(|&key| key != event.key);
                if is_arrow {
                    self.grace = GRACE_TICKS;
                }
            }
        }
        let heading = steers.then(|| heading_of(self.held.iter().chain(&pressed))).flatten();
        (pressed, heading)
    }

    pub(crate) fn is_sound(&self) -> bool {
        let is_first = |(index, key)| !self.held[..index].contains(key);
        self.grace <= GRACE_TICKS && self.held.iter().enumerate().all(is_first)
    }
}

/// Where the arrows among `keys` point. Of two opposite ones, the later counts.
fn heading_of<'a>(keys: impl Iterator<Item = &'a Key>) -> Option<Heading> {
    let mut way = Vector::default();
    for direction in keys.filter_map(|&key| Direction::of_key(key)) {
        match direction.offset() {
            (0, y) => way.y = y.into(),
            (x, _) => way.x = x.into(),
        }
    }
    (way != Vector::default()).then(|| Heading::nearest(way))
}
