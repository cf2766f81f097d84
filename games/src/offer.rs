//! A choice that a run stops for: left and right point, and fire takes.

use serde::{Deserialize, Serialize};

use crate::{Input, Key};

const MAX_CHOICES: usize = 4;

/// The things that a player may take one of.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Offer<T> {
    /// From left to right. Never empty.
    pub choices: Vec<T>,
    /// The position of the one that is pointed at.
    pub cursor: usize,
    /// Ticks until it takes keys, so that one which was meant for the fight chooses nothing.
    pub wait: u16,
}

impl<T: Copy> Offer<T> {
    pub(crate) fn new(choices: Vec<T>, wait: u16) -> Self {
        Self { choices, cursor: 0, wait }
    }

    /// Plays a tick, and gives what was taken in it.
    pub(crate) fn advance(&mut self, inputs: &[Input]) -> Option<T> {
        self.wait = self.wait.saturating_sub(1);
        let count = self.choices.len();
        for input in inputs.iter().filter(|input| input.down && self.wait == 0) {
            match input.key {
                Key::Left => self.cursor = (self.cursor + count - 1) % count,
                Key::Right => self.cursor = (self.cursor + 1) % count,
                Key::Fire => return Some(self.choices[self.cursor]),
                _ => {}
            }
        }
        None
    }

    /// The key that leads to the choice of the greatest `worth`, for a computer player.
    pub(crate) fn key_towards<W: Ord>(&self, worth: impl Fn(T) -> W) -> Option<Key> {
        let best = (0..self.choices.len()).max_by_key(|&index| worth(self.choices[index]));
        (self.wait == 0).then_some(if best == Some(self.cursor) { Key::Fire } else { Key::Right })
    }

    pub(crate) fn is_sound(&self) -> bool {
        self.cursor < self.choices.len() && self.choices.len() <= MAX_CHOICES
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::SeatId;

    #[test]
    fn keys_count_only_after_the_wait_and_the_cursor_wraps() {
        let mut offer = Offer::new(vec!['a', 'b', 'c'], 2);
        let mut press = |key| offer.advance(&[Input::press(SeatId::FIRST, key)]);
        assert_eq!([Key::Fire, Key::Left, Key::Fire].map(&mut press), [None, None, Some('c')]);
    }
}
