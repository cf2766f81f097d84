//! Seats, and the key events that are a game's only input.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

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

/// A button of the cabinet. Each game gives meaning to some and ignores the rest.
///
/// The numbers are stored in replays, so new keys go at the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Key {
    /// Steer up.
    Up = 0,
    /// Steer right.
    Right = 1,
    /// Steer down.
    Down = 2,
    /// Steer left.
    Left = 3,
    /// The standard weapon.
    Fire = 4,
    /// The full-power weapon.
    Blast = 5,
    /// More speed.
    Faster = 6,
    /// Less speed.
    Slower = 7,
    /// More enemies.
    RateUp = 8,
    /// Fewer enemies.
    RateDown = 9,
}

impl Key {
    /// Every key, in the order of their numbers.
    pub const ALL: &[Self] = &[
        Self::Up,
        Self::Right,
        Self::Down,
        Self::Left,
        Self::Fire,
        Self::Blast,
        Self::Faster,
        Self::Slower,
        Self::RateUp,
        Self::RateDown,
    ];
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

const SECOND_SEAT_BIT: u8 = 0x80;
const RELEASE_BIT: u8 = 0x40;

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
        let seat = if self.seat == Seat::Second { SECOND_SEAT_BIT } else { 0 };
        let release = if self.down { 0 } else { RELEASE_BIT };
        seat | release | self.key as u8
    }

    /// The inverse of [`Self::to_byte`], or `None` for an unknown key.
    pub fn from_byte(byte: u8) -> Option<Self> {
        Some(Self {
            seat: if byte & SECOND_SEAT_BIT == 0 { Seat::First } else { Seat::Second },
            key: *Key::ALL.get(usize::from(byte & !(SECOND_SEAT_BIT | RELEASE_BIT)))?,
            down: byte & RELEASE_BIT == 0,
        })
    }
}

// Named fields in JSON, one byte in binary. `remote = "Self"` above derives the former as
// inherent functions.
impl Serialize for KeyEvent {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            Self::serialize(self, serializer)
        } else {
            serializer.serialize_u8(self.to_byte())
        }
    }
}

impl<'de> Deserialize<'de> for KeyEvent {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            return Self::deserialize(deserializer);
        }
        let byte = u8::deserialize(deserializer)?;
        Self::from_byte(byte).ok_or_else(|| de::Error::custom(format!("unknown key event {byte}")))
    }
}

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
