//! One tick's randomness, and the dice that a game rolls from it.

use serde::{Deserialize, Serialize};

/// All the randomness of one tick. The server derives it from a secret.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Luck(pub [u8; 4]);

impl Luck {
    /// Dice whose rolls depend on this luck alone.
    pub fn dice(self) -> Dice {
        Dice::new(u32::from_le_bytes(self.0).into())
    }
}

/// A repeatable stream of numbers (SplitMix64). Released rules depend on every roll, so it is
/// written out here, where no upgrade of a library can change it.
#[derive(Clone, Debug, Default)]
pub struct Dice(u64);

impl Dice {
    /// Dice that always roll the same for the same seed.
    pub const fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// A number from 0 up to, but not including, `sides`; 0 when `sides` is 0.
    pub fn roll(&mut self, sides: u32) -> u32 {
        ((u64::from(self.next()) * u64::from(sides)) >> 32) as u32
    }

    /// A tick's worth of luck, for games that are played with no server.
    pub fn luck(&mut self) -> Luck {
        Luck(self.next().to_le_bytes())
    }

    /// Takes one of `things` out, unless there are none.
    pub(crate) fn draw<T>(&mut self, things: &mut Vec<T>) -> Option<T> {
        (!things.is_empty()).then(|| things.swap_remove(self.roll(things.len() as u32) as usize))
    }

    /// One of `things`, of which there is at least one.
    pub(crate) fn pick<T: Copy>(&mut self, things: &[T]) -> T {
        things[self.roll(things.len() as u32) as usize]
    }

    fn next(&mut self) -> u32 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let a = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let b = (a ^ (a >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        ((b ^ (b >> 31)) >> 32) as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rolls_are_frozen() {
        let mut dice = Dice::new(0);
        assert_eq!([dice.next(), dice.next()], [0xE220_A839, 0x6E78_9E6A]);
    }

    #[test]
    fn every_side_comes_up_about_as_often() {
        let mut dice = Dice::new(7);
        let mut counts = [0; 6];
        (0..6000).for_each(|_| counts[dice.roll(6) as usize] += 1);
        assert!(counts.iter().all(|count| (900..1100).contains(count)), "{counts:?}");
    }
}
