//! A match that is being played and recorded.

use std::collections::VecDeque;

use arcade_games::{Game, Input, Luck, SeatId, Setup, SetupError};

use crate::limits::{INPUTS_PER_TICK, REPLAY_EVENTS, REPLAY_TICKS};
use crate::{Cause, Playback, Replay, ReplayError, Secret, Tick, TimedInput};

/// A game together with the replay that leads to it.
#[derive(Clone, Debug)]
pub struct Recording {
    replay: Replay,
    game: Game,
    /// The luck of the next ticks, as far as it has been revealed. Each takes a hash to make.
    revealed: VecDeque<Luck>,
}

impl Recording {
    /// A new match whose luck comes from `secret`.
    pub fn start(setup: Setup, secret: Secret) -> Result<Self, SetupError> {
        let replay = Replay {
            spec: setup.spec()?,
            setup,
            names: Vec::new(),
            ticks: Tick(0),
            cause: None,
            forfeit: None,
            secrets: vec![(Tick(0), secret)],
            events: Vec::new(),
        };
        Ok(Self { game: replay.start(), replay, revealed: VecDeque::new() })
    }

    /// Continues a save. From the next tick on its luck comes from `secret`, so what the player
    /// saw of the old horizon is worth nothing. `playback` may have done some of the simulating.
    pub fn resume(playback: Playback, replay: Replay, secret: Secret) -> Result<Self, ReplayError> {
        if replay.cause.is_some() {
            return Err(ReplayError::Inconsistent("it is a finished game, not a save"));
        }
        Self::restore(playback, replay, secret)
    }

    /// The same for a match that may have ended.
    pub fn restore(
        playback: Playback,
        mut replay: Replay,
        secret: Secret,
    ) -> Result<Self, ReplayError> {
        let game = playback.finish(&replay)?;
        if replay.cause.is_none() {
            replay.secrets.retain(|(from, _)| *from <= replay.ticks);
            replay.secrets.push((replay.ticks + 1, secret));
        }
        Ok(Self { replay, game, revealed: VecDeque::new() })
    }

    /// The current state.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The match so far.
    pub fn replay(&self) -> &Replay {
        &self.replay
    }

    /// The luck of the tick that is `ahead` of the current one, by at least 1.
    pub fn luck(&self, ahead: u32) -> Luck {
        self.replay.luck_ahead(self.replay.ticks, &self.game, ahead)
    }

    /// The same, kept for the step that will need it.
    pub fn reveal(&mut self, ahead: u32) -> Luck {
        let unknown = self.revealed.len() as u32 + 1..ahead + 1;
        let Self { replay, game, revealed } = self;
        revealed.extend(unknown.map(|ahead| replay.luck_ahead(replay.ticks, game, ahead)));
        self.revealed[ahead as usize - 1]
    }

    /// The luck of the furthest `ticks` that have been revealed.
    pub fn last_revealed(&self, ticks: usize) -> impl Iterator<Item = Luck> {
        self.revealed.range(self.revealed.len().saturating_sub(ticks)..).copied()
    }

    /// Plays and records the next tick. The match ends if the rules say so, or if the replay can
    /// hold no more.
    pub fn advance(&mut self, inputs: &[Input]) {
        let tick = self.replay.ticks + 1;
        let luck = self.revealed.pop_front().unwrap_or_else(|| self.luck(1));
        self.game.advance(inputs, luck, &mut |_| {});
        self.replay.ticks = tick;
        self.replay.events.extend(inputs.iter().map(|&input| TimedInput { tick, input }));
        let is_full = self.replay.events.len() + INPUTS_PER_TICK > REPLAY_EVENTS;
        if self.game.placings().is_some() {
            self.finish(Cause::Rules);
        } else if tick.0 >= REPLAY_TICKS || is_full {
            self.finish(Cause::TimeUp);
        }
    }

    /// Ends the match, unless it has ended already.
    pub fn finish(&mut self, cause: Cause) {
        self.replay.cause.get_or_insert(cause);
    }

    /// Ends a duel with the loss of `seat`, unless it has ended already.
    pub fn forfeit(&mut self, seat: SeatId) {
        if self.replay.cause.is_none() {
            (self.replay.cause, self.replay.forfeit) = (Some(Cause::Forfeit), Some(seat));
        }
    }

    /// Names the players, by seat.
    pub fn set_names(&mut self, names: Vec<String>) {
        self.replay.names = names;
    }
}
