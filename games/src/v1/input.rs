//! Two seats, and their key events.

use serde::{Deserialize, Serialize};

use crate::input::byte_in_binary;
use crate::{Input, Key};

/// A player's place in a match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Seat {
    /// Player 1, and the only seat of a solo game.
    First,
    /// Player 2.
    Second,
}

impl Seat {
    /// Both seats, in order.
    pub const ALL: [Self; 2] = [Self::First, Self::Second];

    /// The seat's position in a list of players.
    pub const fn index(self) -> usize {
        self as usize
    }

    /// The opponent's seat.
    pub const fn other(self) -> Self {
        match self {
            Self::First => Self::Second,
            Self::Second => Self::First,
        }
    }
}

/// One key going down or coming up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct KeyEvent {
    /// Whose key it is.
    pub seat: Seat,
    /// Which key it is.
    pub key: Key,
    /// True for a press, false for a release.
    pub down: bool,
}

impl KeyEvent {
    /// A key going down.
    pub const fn press(seat: Seat, key: Key) -> Self {
        Self { seat, key, down: true }
    }

    /// A key coming up.
    pub const fn release(seat: Seat, key: Key) -> Self {
        Self { seat, key, down: false }
    }

    /// The event as replays and the binary protocol hold it.
    pub fn to_byte(self) -> u8 {
        Input::from(self).to_byte()
    }

    /// The inverse of [`Self::to_byte`], or `None` for an unknown key.
    pub fn from_byte(byte: u8) -> Option<Self> {
        Input::from_byte(byte)?.to_v1()
    }
}

byte_in_binary!(KeyEvent);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_event_has_its_own_byte() {
        let events: Vec<_> = (0..=255).filter_map(|b| Some((b, KeyEvent::from_byte(b)?))).collect();
        assert_eq!(events.len(), Key::ALL.len() * 4);
        assert!(events.iter().all(|(byte, event)| event.to_byte() == *byte));
        assert_eq!(KeyEvent::release(Seat::Second, Key::Left).to_byte(), 0xC3);
    }
}
