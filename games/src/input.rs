//! Seats, and the key presses that are a game's only input.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// A player's place in a match, numbered from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "u8")]
pub struct SeatId(u8);

impl SeatId {
    /// The most seats in a match.
    pub const MAX: usize = 8;
    /// Player 1, and the only seat of a solo game.
    pub const FIRST: Self = Self(0);
    /// Player 2.
    pub const SECOND: Self = Self(1);

    /// The seat at `index`, if there can be one.
    pub const fn new(index: usize) -> Option<Self> {
        if index < Self::MAX { Some(Self(index as u8)) } else { None }
    }

    /// Every seat, in order.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..Self::MAX as u8).map(Self)
    }

    /// The seat's position in a list of players.
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// The opponent's seat in a duel.
    pub(crate) const fn opponent(self) -> Self {
        Self(self.0 ^ 1)
    }
}

impl TryFrom<u8> for SeatId {
    type Error = String;

    fn try_from(number: u8) -> Result<Self, String> {
        Self::new(number.into())
            .ok_or_else(|| format!("seats run from 0 to {}, not {number}", Self::MAX - 1))
    }
}

/// A button of the cabinet. Each game gives meaning to some and ignores the rest.
///
/// The numbers are stored in replays, so new keys go at the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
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
    /// Only a room presses it: a new player takes the seat. Its release says that they have left.
    Seat = 10,
    /// Only a room presses it: the seat stands still for this tick, while the others play on. In a
    /// co-op game it forgives the hit of the tick before.
    Wait = 11,
}

impl Key {
    /// Every key that a player has, in the order of their numbers.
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
    /// The keys that follow them.
    const ROOM_KEYS: &[Self] = &[Self::Seat, Self::Wait];

    /// Whether only a room presses it, on a seat's behalf.
    pub fn is_room_key(self) -> bool {
        Self::ROOM_KEYS.contains(&self)
    }
}

/// One seat's key going down or coming up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct Input {
    /// Whose key it is.
    pub seat: SeatId,
    /// Which key it is.
    pub key: Key,
    /// True for a press, false for a release.
    pub down: bool,
}

/// What each seat adds to an input's byte. The first two are those of replay format 1.
const SEAT_BITS: [u8; SeatId::MAX] = [0x00, 0x80, 0x10, 0x90, 0x20, 0xA0, 0x30, 0xB0];
const RELEASE_BIT: u8 = 0x40;
const KEY_BITS: u8 = 0x0F;
const _: () = assert!(Key::ALL.len() + Key::ROOM_KEYS.len() <= KEY_BITS as usize + 1);

impl Input {
    /// A key going down.
    pub const fn press(seat: SeatId, key: Key) -> Self {
        Self { seat, key, down: true }
    }

    /// A key coming up.
    pub const fn release(seat: SeatId, key: Key) -> Self {
        Self { seat, key, down: false }
    }

    /// A key going down and coming up again.
    pub(crate) const fn tap(seat: SeatId, key: Key) -> [Self; 2] {
        [Self::press(seat, key), Self::release(seat, key)]
    }

    /// Whether it is a key of the player in the first seat, which is all that a solo game reads.
    pub(crate) fn is_solo_key(self) -> bool {
        self.seat == SeatId::FIRST && !self.key.is_room_key()
    }

    /// The input as replays and the binary protocol hold it.
    pub fn to_byte(self) -> u8 {
        SEAT_BITS[self.seat.index()] | if self.down { 0 } else { RELEASE_BIT } | self.key as u8
    }

    /// The inverse of [`Self::to_byte`], or `None` for an unknown key.
    pub fn from_byte(byte: u8) -> Option<Self> {
        let seat = SEAT_BITS.iter().position(|&bits| bits == byte & !(RELEASE_BIT | KEY_BITS));
        Some(Self {
            seat: SeatId::new(seat?)?,
            key: *Key::ALL.iter().chain(Key::ROOM_KEYS).nth(usize::from(byte & KEY_BITS))?,
            down: byte & RELEASE_BIT == 0,
        })
    }
}

// JSON has the named fields, which `remote = "Self"` derives as inherent functions. Binary has the byte.
impl Serialize for Input {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            Self::serialize(self, serializer)
        } else {
            serializer.serialize_u8(self.to_byte())
        }
    }
}

impl<'de> Deserialize<'de> for Input {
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
    fn every_input_of_every_seat_has_its_own_byte() {
        let inputs: Vec<_> = (0..=255).filter_map(|b| Some((b, Input::from_byte(b)?))).collect();
        assert_eq!(inputs.len(), (Key::ALL.len() + Key::ROOM_KEYS.len()) * 2 * SeatId::MAX);
        assert!(inputs.iter().all(|(byte, input)| input.to_byte() == *byte));
        assert_eq!(Input::release(SeatId(7), Key::Left).to_byte(), 0xF3);
    }
}
