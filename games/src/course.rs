//! A course: all that chance decides in a run, in numbered parts such as a wave, a floor or an A+.
//!
//! A part's seed comes from the course's secret and the part's number alone, so two players meet
//! the same things whenever they get there. The rules ask for a part when they are about to need
//! it, and its seed comes as the luck of a later tick. So a client learns no part any earlier.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::{Dice, Luck};

/// From asking for a part to getting it. A room reveals luck no further ahead than this.
pub const DEALING_SECONDS: u16 = 2;
/// More parts than any rules hold or wait for.
const MAX_PARTS: usize = 8;

/// The parts that have been asked for, and not used yet.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Course {
    /// The number of the next part to come.
    next: u32,
    /// The ticks until each part comes, soonest first.
    due: VecDeque<u16>,
    /// The seeds that have come and are unused.
    hand: VecDeque<Luck>,
}

impl Course {
    /// Part 0 is `luck`, that of tick 0. So many `more` come on the next ticks.
    pub(crate) fn new(luck: Luck, more: u16) -> Self {
        Self { next: 1, due: (1..=more).collect(), hand: [luck].into() }
    }

    /// Asks for one more part.
    pub(crate) fn ask(&mut self, ticks_per_second: u16) {
        let behind_the_last = self.due.back().map_or(0, |last| last.saturating_add(1));
        self.due.push_back(behind_the_last.max(DEALING_SECONDS * ticks_per_second));
    }

    /// Begins a tick.
    pub(crate) fn receive(&mut self, luck: Luck) {
        self.due.iter_mut().for_each(|ticks| *ticks = ticks.saturating_sub(1));
        if self.due.pop_front_if(|ticks| *ticks == 0).is_some() {
            self.hand.push_back(luck);
            self.next = self.next.saturating_add(1);
        }
    }

    /// The seed of the next part, if it has come.
    pub(crate) fn take(&mut self) -> Option<Luck> {
        self.hand.pop_front()
    }

    pub(crate) fn peek(&self) -> Option<Luck> {
        self.hand.front().copied()
    }

    /// The part whose seed must be the luck of the tick that is so far `ahead`, if there is one.
    pub fn part_in(&self, ahead: u32) -> Option<u32> {
        let place = self.due.iter().position(|&ticks| u32::from(ticks) == ahead)?;
        Some(self.next.saturating_add(place as u32))
    }

    pub(crate) fn is_sound(&self) -> bool {
        self.due.len() + self.hand.len() <= MAX_PARTS
    }
}

impl Luck {
    /// Dice for one `purpose` of a part, which no other purpose's rolls disturb.
    pub(crate) fn dice_for(self, purpose: u32) -> Dice {
        Dice::new(u64::from(purpose) << u32::BITS | u64::from(u32::from_le_bytes(self.0)))
    }
}

/// Plays a game with no server: deals it the course of a seed.
#[derive(Clone, Copy, Debug)]
pub struct Dealer(pub u32);

impl Dealer {
    fn part(self, number: u32) -> Luck {
        Luck(self.0.to_le_bytes()).dice_for(number).luck()
    }

    /// Lets `agent` play `setup` to its end, or for `ticks`. `watch` sees every state.
    pub fn play(
        self,
        setup: &crate::Setup,
        agent: &mut dyn crate::Agent,
        ticks: u32,
        mut watch: impl FnMut(&crate::Game),
    ) -> crate::Game {
        let mut game = setup.start(self.part(0));
        for _ in 0..ticks {
            let part = game.course().and_then(|course| course.part_in(1));
            let luck = part.map_or(Luck::default(), |number| self.part(number));
            game.advance(&agent.inputs(&game, crate::SeatId::FIRST), luck, &mut |_| {});
            watch(&game);
            if game.placings().is_some() {
                break;
            }
        }
        game
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_part_comes_on_the_tick_that_was_named_when_it_was_asked_for() {
        let mut course = Course::new(Luck([0; 4]), 1);
        course.ask(2);
        course.ask(2);
        let named: Vec<_> = (1..=6).map(|ahead| course.part_in(ahead)).collect();
        assert_eq!(named, [Some(1), None, None, Some(2), Some(3), None]);
        for (tick, part) in (1..).zip(named) {
            assert_eq!(course.part_in(1), part);
            course.receive(Luck([tick; 4]));
        }
        let hand: Vec<_> = std::iter::from_fn(|| course.take()).map(|luck| luck.0[0]).collect();
        assert_eq!(hand, [0, 1, 4, 5]);
    }
}
