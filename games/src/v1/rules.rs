//! What a game for one or two seats provides.

use std::fmt::Debug;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Board, Feat, Game, KeyEvent, Luck, Record, Seat, SetupError};

/// One released version of one game. The implementing type is the whole state of a match.
pub trait Rules: Clone + Debug + Eq + Serialize + DeserializeOwned + 'static {
    /// The game's name in the protocol and in replays.
    const NAME: &'static str;
    /// The version of these rules. Once released they are frozen, and a change is a new type.
    const VERSION: u16;
    /// The game's leaderboards.
    const BOARDS: &'static [Board];
    /// The game's achievements. They only look at the state, so they are not frozen.
    const FEATS: &'static [Feat<Self>];

    /// The choices made before a match. Replays hold it as JSON, so its names never change.
    type Setup: Clone + Debug + Eq + Serialize + DeserializeOwned;
    /// Something that happened in a tick and deserves a sound or an effect.
    type Cue: Clone + Debug + Eq;

    /// Checks a set-up, which may come from anyone, and says how a room must run it.
    fn terms(setup: &Self::Setup) -> Result<Terms, SetupError>;

    /// The state at tick 0, for a set-up that [`Self::terms`] accepts.
    fn start(setup: &Self::Setup, luck: Luck) -> Self;

    /// Plays one tick. `keys` may be any events in any order.
    ///
    /// Prediction can step past a guessed ending, so this may be called after there is an
    /// outcome, and must then leave the outcome as it is.
    fn step(&mut self, keys: &[KeyEvent], luck: Luck, cue: &mut dyn FnMut(Self::Cue));

    /// How the match ended, once it has.
    fn outcome(&self) -> Option<Outcome>;

    /// What the first seat has achieved so far.
    fn record(&self) -> Record;

    /// Whether the game's table takes the run if it stops here.
    fn qualifies(&self) -> bool {
        true
    }

    /// Whether this state, which may come from a socket, is safe to step and to draw. It holds
    /// for every state that [`Self::start`] and [`Self::step`] make.
    fn is_sound(&self) -> bool;
}

/// How a room runs one set-up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Terms {
    /// The seats in play.
    pub seats: &'static [Seat],
    /// Steps in a second of real time.
    pub ticks_per_second: u16,
    /// The seconds of countdown before a start and a resume.
    pub countdown_seconds: u8,
    /// Whether a key's release matters. If not, releases are never sent.
    pub held_keys: bool,
    /// Whether the player may save. (Any solo game for one seat can be cut off and continued.)
    pub saves: bool,
    /// Whether the match is a demonstration, which may run faster than real time and leaves
    /// nothing behind.
    pub demo: bool,
    /// The table that the match counts for.
    pub board: Option<&'static Board>,
}

/// How a match ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// This seat beat the other, or a solo player beat the game.
    Won(Seat),
    /// A solo player lost.
    Lost,
    /// Neither seat won.
    Draw,
}

/// A computer player. It only presses keys, so it is no part of the frozen rules.
pub trait Pilot: Send {
    /// The key events of `seat` for the tick that follows `game`.
    fn keys(&mut self, game: &Game, seat: Seat) -> Vec<KeyEvent>;
}
