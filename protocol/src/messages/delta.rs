//! The messages that are most of what a server sends.
//!
//! A delta is written as groups. Each has a header byte, the luck of its ticks, and inputs of the
//! last tick so far. The header is `0bMTTT_IIII`: whether more groups follow, the ticks, the inputs.

use std::fmt;

use arcade_games::{Game, Input, Luck};
use serde::de::{self, SeqAccess, Visitor};
use serde::ser::SerializeTuple;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::limits::STEPS_PER_DELTA;
use crate::{Tick, codec};

const MORE: u8 = 0x80;
const GROUP_TICKS: u8 = 7;
const GROUP_INPUTS: u8 = 15;
/// A tuple has no length on the wire, so this is only a bound.
const ELEMENTS: usize = 1 << 16;

/// One or more played ticks, for a client that has the rules.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Delta {
    /// For each of them: the luck of the tick that it brought within the horizon.
    pub luck: Vec<Luck>,
    /// The inputs that they applied, each with the place of its tick among them, from 0.
    pub inputs: Vec<(u8, Input)>,
}

impl Delta {
    /// The inputs and the revealed luck of each tick.
    pub fn steps(&self) -> impl Iterator<Item = (Vec<Input>, Luck)> {
        let inputs = |step| self.inputs.iter().filter(|it| it.0 == step).map(|it| it.1).collect();
        (0..=u8::MAX).map(inputs).zip(self.luck.iter().copied())
    }
}

/// What stands for a whole state, so that a client can check its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Checksum([u8; 4]);

impl Checksum {
    /// The first four bytes of BLAKE3 of the tick and the state, in the binary encoding.
    pub fn of(tick: Tick, game: &Game) -> Self {
        let [a, b, c, d, ..] = *blake3::hash(&codec::encode_value(&(tick, game))).as_bytes();
        Self([a, b, c, d])
    }
}

impl Serialize for Delta {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut out = serializer.serialize_tuple(ELEMENTS)?;
        let (mut luck, mut inputs, mut begun) = (&self.luck[..], &self.inputs[..], 0);
        loop {
            let to_input =
                inputs.first().map(|&(step, _)| (usize::from(step) + 1).saturating_sub(begun));
            let ticks = to_input.unwrap_or(usize::MAX).min(luck.len()).min(GROUP_TICKS.into());
            begun += ticks;
            let of_last = inputs.iter().take_while(|&&(step, _)| usize::from(step) + 1 == begun);
            let count = of_last.take(GROUP_INPUTS.into()).count();
            let (own_luck, own_inputs) = (&luck[..ticks], &inputs[..count]);
            (luck, inputs) = (&luck[ticks..], &inputs[count..]);
            let has_more = ticks + count > 0 && !(luck.is_empty() && inputs.is_empty());
            out.serialize_element(&(if has_more { MORE } else { 0 } | (ticks << 4 | count) as u8))?;
            own_luck.iter().try_for_each(|luck| out.serialize_element(luck))?;
            own_inputs.iter().try_for_each(|(_, input)| out.serialize_element(input))?;
            if !has_more {
                return out.end();
            }
        }
    }
}

impl<'de> Deserialize<'de> for Delta {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_tuple(ELEMENTS, Groups)
    }
}

struct Groups;

impl<'de> Visitor<'de> for Groups {
    type Value = Delta;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "a delta of 1 to {STEPS_PER_DELTA} ticks")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut elements: A) -> Result<Delta, A::Error> {
        let (mut delta, mut header) = (Delta::default(), MORE);
        let cut = || de::Error::custom("a delta is cut short");
        while header & MORE != 0 {
            header = elements.next_element()?.ok_or_else(cut)?;
            for _ in 0..header >> 4 & GROUP_TICKS {
                delta.luck.push(elements.next_element()?.ok_or_else(cut)?);
            }
            if !(1..=STEPS_PER_DELTA).contains(&delta.luck.len()) {
                return Err(de::Error::invalid_length(delta.luck.len(), &self));
            }
            for _ in 0..header & GROUP_INPUTS {
                let input = elements.next_element()?.ok_or_else(cut)?;
                delta.inputs.push((delta.luck.len() as u8 - 1, input));
            }
        }
        Ok(delta)
    }
}

#[cfg(test)]
mod tests {
    use arcade_games::{Dice, Key, SeatId};

    use super::*;
    use crate::ServerMessage;

    #[test]
    fn any_run_of_ticks_with_any_inputs_is_read_as_it_was_written() {
        let mut dice = Dice::new(1);
        for _ in 0..2000 {
            let mut delta = Delta::default();
            for step in 0..=dice.roll(STEPS_PER_DELTA as u32) as u8 {
                delta.luck.push(dice.luck());
                let count = if dice.roll(8) == 0 { dice.roll(40) } else { 0 };
                delta.inputs.extend(
                    (0..count)
                        .map(|it| (step, Input::press(SeatId::FIRST, Key::ALL[it as usize % 4]))),
                );
            }
            let message = ServerMessage::Delta(delta);
            assert_eq!(codec::decode_server(&codec::encode(&message)), Ok(message));
        }
    }

    #[test]
    fn a_delta_of_no_ticks_or_too_many_is_refused() {
        for ticks in [0, STEPS_PER_DELTA + 1] {
            let delta = Delta { luck: vec![Luck::default(); ticks], inputs: Vec::new() };
            assert!(codec::decode_server(&codec::encode(&ServerMessage::Delta(delta))).is_err());
        }
    }
}
