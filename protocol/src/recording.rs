//! A match that is being played and recorded.

use arcade_games::{Game, KeyEvent, Setup, SetupError};

use crate::limits::{KEYS_PER_TICK, REPLAY_EVENTS, REPLAY_TICKS};
use crate::{End, Replay, ReplayError, Secret, Stamped, Tick};

/// A game together with the replay that leads to it.
#[derive(Clone, Debug)]
pub struct Recording {
    replay: Replay,
    game: Game,
}

impl Recording {
    /// A new match whose luck comes from `secret`.
    pub fn start(setup: Setup, secret: Secret) -> Result<Self, SetupError> {
        let replay = Replay {
            terms: setup.terms()?,
            setup,
            names: Vec::new(),
            ticks: Tick(0),
            end: None,
            secrets: vec![(Tick(0), secret)],
            events: Vec::new(),
        };
        Ok(Self { game: replay.start(), replay })
    }

    /// A new match of the same set-up.
    pub fn restart(&mut self, secret: Secret) {
        let replay = &mut self.replay;
        (replay.ticks, replay.end, replay.events) = (Tick(0), None, Vec::new());
        replay.secrets = vec![(Tick(0), secret)];
        self.game = replay.start();
    }

    /// Continues a save. From the next tick on its luck comes from `secret`, so what the player
    /// saw of the old horizon is worth nothing.
    pub fn resume(mut replay: Replay, secret: Secret) -> Result<Self, ReplayError> {
        if replay.end.is_some() {
            return Err(ReplayError::Inconsistent("it is a finished game, not a save"));
        }
        let game = replay.simulate()?;
        replay.secrets.retain(|(from, _)| *from <= replay.ticks);
        replay.secrets.push((replay.ticks + 1, secret));
        Ok(Self { replay, game })
    }

    /// The current state.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The match so far.
    pub fn replay(&self) -> &Replay {
        &self.replay
    }

    /// Plays and records the next tick. The match ends if the rules say so, or if the replay can
    /// hold no more.
    pub fn step(&mut self, keys: &[KeyEvent]) {
        let tick = self.replay.ticks + 1;
        self.game.step(keys, self.replay.luck(tick), &mut |_| {});
        self.replay.ticks = tick;
        self.replay.events.extend(keys.iter().map(|&event| Stamped { tick, event }));
        let room_for_keys = self.replay.events.len() + 2 * KEYS_PER_TICK <= REPLAY_EVENTS;
        if self.game.outcome().is_some() {
            self.end(End::Rules);
        } else if tick.0 >= REPLAY_TICKS || !room_for_keys {
            self.end(End::TimeUp);
        }
    }

    /// Ends the match, unless it has ended already.
    pub fn end(&mut self, end: End) {
        self.replay.end.get_or_insert(end);
    }

    /// Names the players of a duel, by seat.
    pub fn name_players(&mut self, names: [String; 2]) {
        self.replay.names = names.into();
    }
}
