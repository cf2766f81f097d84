//! A replay: all that is needed to play a match again.

mod file;
mod recording;

use arcade_games::{Game, Input, Luck, Placings, SeatId, Setup, Spec};

use self::file::FORMAT_VERSION;
pub use self::recording::Recording;
use crate::limits::REPLAY_BYTES;
use crate::{Cause, Secret, Tick, TimedInput};

/// A match's set-up, secrets and key events.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Replay {
    setup: Setup,
    spec: Spec,
    names: Vec<String>,
    ticks: Tick,
    cause: Option<Cause>,
    forfeit: Option<SeatId>,
    /// Each secret and the first tick that it decides. The first starts at tick 0.
    secrets: Vec<(Tick, Secret)>,
    /// In order of their ticks.
    events: Vec<TimedInput>,
}

/// Why bytes are not a replay.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ReplayError {
    /// It does not start as one.
    #[error("it is not an Arcade replay")]
    NotAReplay,
    /// It is larger than any replay.
    #[error("it is larger than a replay can be ({} MiB)", REPLAY_BYTES >> 20)]
    TooLarge,
    /// It ends early.
    #[error("it is cut short: copy or download it again")]
    Cut,
    /// Its bytes have changed.
    #[error("its checksum does not match: it was altered or damaged")]
    Altered,
    /// Its format is newer.
    #[error("it is in format {0}, from a newer Arcade; this one reads up to {FORMAT_VERSION}")]
    NewerFormat(u16),
    /// Its game or rules are newer.
    #[error("it needs version {1} of the {0} rules, from a newer Arcade")]
    NewerRules(String, u16),
    /// It is intact, but no server would have written it.
    #[error("it contradicts itself: {0}")]
    Inconsistent(&'static str),
}

impl Replay {
    /// What was played.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// How the set-up is run.
    pub fn spec(&self) -> Spec {
        self.spec
    }

    /// The players of an online match, by seat. A solo replay names nobody.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The last tick.
    pub fn ticks(&self) -> Tick {
        self.ticks
    }

    /// What ended the match, or `None` in a save.
    pub fn cause(&self) -> Option<Cause> {
        self.cause
    }

    /// The seat that was given up.
    pub fn forfeit(&self) -> Option<SeatId> {
        self.forfeit
    }

    /// The secret that its course comes from.
    pub fn course(&self) -> Secret {
        self.secrets[0].1
    }

    /// The luck of `tick`.
    pub fn luck(&self, tick: Tick) -> Luck {
        let later = self.secrets.partition_point(|(from, _)| *from <= tick);
        self.secrets[later - 1].1.luck(tick)
    }

    /// The luck that the rules get so far `ahead` of `game`, which stands at `tick`.
    /// A course comes from the first secret, so it stays the same when its run is continued.
    pub fn luck_ahead(&self, tick: Tick, game: &Game, ahead: u32) -> Luck {
        match game.course().map(|course| course.part_in(ahead)) {
            Some(part) => part.map_or(Luck::default(), |number| self.course().part(number)),
            None => self.luck(tick + ahead),
        }
    }

    /// The inputs that the step to `tick` applied.
    pub fn inputs(&self, tick: Tick) -> Vec<Input> {
        let first = self.events.partition_point(|event| event.tick < tick);
        self.events[first..].iter().take_while(|e| e.tick == tick).map(|e| e.input).collect()
    }

    /// The inputs of the steps after `tick`. It is quick for a recent one.
    pub fn inputs_after(&self, tick: Tick) -> &[TimedInput] {
        let last = self.events.iter().rposition(|event| event.tick <= tick);
        &self.events[last.map_or(0, |it| it + 1)..]
    }

    /// The state at tick 0.
    pub fn start(&self) -> Game {
        self.setup.start(self.luck(Tick(0)))
    }

    /// Simulates the whole match again, and gives its last state.
    pub fn simulate(&self) -> Result<Game, ReplayError> {
        Playback::new(self).finish(self)
    }

    /// The result, given the last state; `None` in a save. Seats that nothing else places tie.
    pub fn placings(&self, last: &Game) -> Option<Placings> {
        let stayed = self.spec.seat_ids().map(|seat| self.forfeit != Some(seat));
        Some(self.cause.map(|_| last.standings())?.unwrap_or_else(|| match self.spec.seats {
            1 => Placings::solo(false),
            _ => Placings::by_merit(stayed),
        }))
    }
}

/// A simulation of a replay that can be done a piece at a time.
#[derive(Debug)]
pub struct Playback {
    game: Game,
    tick: Tick,
}

impl Playback {
    /// Starts at tick 0.
    pub fn new(replay: &Replay) -> Self {
        Self { game: replay.start(), tick: Tick(0) }
    }

    /// The state that it has come to.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Plays the next tick. False if the replay or the game has ended.
    pub fn step(&mut self, replay: &Replay) -> bool {
        let goes_on = self.tick < replay.ticks && self.game.placings().is_none();
        if goes_on {
            let luck = replay.luck_ahead(self.tick, &self.game, 1);
            self.tick = self.tick + 1;
            self.game.advance(&replay.inputs(self.tick), luck, &mut |_| {});
        }
        goes_on
    }

    /// Plays the rest, and gives the last state if it agrees with the replay's stated end.
    fn finish(mut self, replay: &Replay) -> Result<Game, ReplayError> {
        while self.step(replay) {}
        if self.tick < replay.ticks {
            return Err(ReplayError::Inconsistent("it goes on after the game has ended"));
        }
        if self.game.placings().is_some() != (replay.cause == Some(Cause::Rules)) {
            return Err(ReplayError::Inconsistent("its keys do not lead to its stated end"));
        }
        Ok(self.game)
    }
}
