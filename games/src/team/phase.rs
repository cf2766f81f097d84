//! The parts of a wave or a floor, and the choice that everybody makes at once between two.

use serde::{Deserialize, Serialize};

use super::{Presence, Team};
use crate::{Input, Key, SeatId};

const CHOICES: usize = 3;
const PICKING_SECONDS: u16 = 12;

/// What a run is at. `T` is what players pick.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase<T> {
    /// The players stand at their starts, for so many more ticks.
    Ready(u16),
    /// They play.
    Action,
    /// They have won the wave or the floor, and move freely for so many more ticks.
    Cleared(u16),
    /// They choose.
    Picking(Picks<T>),
    /// The run has ended.
    Over,
}

/// Three things, of which each player takes one. Left and right point, and fire takes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Picks<T> {
    /// From left to right.
    pub choices: [T; CHOICES],
    /// Those who choose.
    pub players: Vec<Pick>,
    /// Ticks until it takes keys, so that one which was meant for the fight chooses nothing.
    pub wait: u16,
    /// Ticks until everybody gets what they point at.
    pub ticks_left: u16,
}

/// One player's part in [`Picks`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pick {
    /// Whose it is.
    pub seat: SeatId,
    /// The position of the choice that they point at.
    pub cursor: u8,
    /// Whether they have taken it.
    pub is_taken: bool,
}

impl<T: Copy> Picks<T> {
    pub(crate) fn new(choices: [T; CHOICES], team: &Team, rate: u16) -> Self {
        let players = team.playing().map(|seat| Pick { seat, cursor: 1, is_taken: false });
        Self {
            choices,
            players: players.collect(),
            wait: rate * 2 / 3,
            ticks_left: PICKING_SECONDS * rate,
        }
    }

    /// Plays a tick. Once nobody is waited for, it gives what each gets.
    pub(crate) fn advance(&mut self, inputs: &[Input], team: &Team) -> Option<Vec<(SeatId, T)>> {
        (self.wait, self.ticks_left) =
            (self.wait.saturating_sub(1), self.ticks_left.saturating_sub(1));
        self.players.retain(|pick| team.member(pick.seat).presence == Presence::Playing);
        for input in inputs.iter().filter(|input| input.down && self.wait == 0) {
            let own = self.players.iter_mut().find(|it| it.seat == input.seat && !it.is_taken);
            match (own, input.key) {
                (Some(pick), Key::Left) => pick.cursor = pick.cursor.saturating_sub(1),
                (Some(pick), Key::Right) => pick.cursor = (pick.cursor + 1).min(CHOICES as u8 - 1),
                (Some(pick), Key::Fire) => pick.is_taken = true,
                _ => {}
            }
        }
        let is_done = self.players.iter().all(|pick| pick.is_taken || team.is_away(pick.seat));
        let taken = self.players.iter().map(|it| (it.seat, self.choices[usize::from(it.cursor)]));
        (is_done || self.ticks_left == 0).then(|| taken.collect())
    }

    /// The key that leads `seat` to the choice of the greatest `worth`, for a computer player.
    pub(crate) fn key_towards<W: Ord>(&self, seat: SeatId, worth: impl Fn(T) -> W) -> Option<Key> {
        let pick = self.players.iter().find(|it| it.seat == seat && !it.is_taken)?;
        let best = (0..CHOICES).max_by_key(|&index| worth(self.choices[index]))?;
        let key = match best.cmp(&pick.cursor.into()) {
            std::cmp::Ordering::Less => Key::Left,
            std::cmp::Ordering::Equal => Key::Fire,
            std::cmp::Ordering::Greater => Key::Right,
        };
        (self.wait == 0).then_some(key)
    }
}

impl<T> Phase<T> {
    pub(crate) fn is_sound(&self) -> bool {
        let Self::Picking(Picks { players, .. }) = self else { return true };
        players.is_sorted_by(|a, b| a.seat < b.seat)
            && players.iter().all(|pick| usize::from(pick.cursor) < CHOICES)
    }
}
