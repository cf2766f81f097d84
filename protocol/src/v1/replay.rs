//! Release 1's functions of replays and recordings.

use arcade_games::{Game, Input, KeyEvent, Outcome, Terms};

use super::End;
use crate::{Cause, Recording, Replay, Tick};

impl Replay {
    /// How the set-up is run.
    pub fn terms(&self) -> Terms {
        self.spec().to_v1()
    }

    /// What ended the match, or `None` in a save.
    pub fn end(&self) -> Option<End> {
        Some(super::end(self.cause()?, self.forfeit()))
    }

    /// The key events that the step to `tick` applied.
    pub fn keys(&self, tick: Tick) -> Vec<KeyEvent> {
        self.inputs(tick).into_iter().filter_map(Input::to_v1).collect()
    }

    /// The result, given the last state; `None` in a save.
    pub fn outcome(&self, last: &Game) -> Option<Outcome> {
        Some(self.placings(last)?.to_v1())
    }
}

impl Recording {
    /// Plays and records the next tick. The match ends if the rules say so, or if the replay can
    /// hold no more.
    pub fn step(&mut self, keys: &[KeyEvent]) {
        self.advance(&keys.iter().map(|&key| key.into()).collect::<Vec<_>>());
    }

    /// Ends the match, unless it has ended already.
    pub fn end(&mut self, end: End) {
        match end {
            End::Rules => self.finish(Cause::Rules),
            End::TimeUp => self.finish(Cause::TimeUp),
            End::Forfeit(seat) => self.forfeit(seat.into()),
        }
    }

    /// Names the players of a duel, by seat.
    pub fn name_players(&mut self, names: [String; 2]) {
        self.set_names(names.into());
    }
}
