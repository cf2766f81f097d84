//! The list of games, and the enums that let other code handle any of them.

use serde::{Deserialize, Serialize};

use crate::{Achievement, Board, KeyEvent, Luck, Outcome, Record, Rules, Seat, SetupError, Terms};

macro_rules! catalogue {
    ($($variant:ident($rules:ty),)+) => {
        /// The name and version of every set of rules that this build can play.
        pub const RULES: &[(&str, u16)] = &[$((<$rules>::NAME, <$rules>::VERSION)),+];

        /// Every leaderboard of every game.
        pub fn boards() -> impl Iterator<Item = &'static Board> {
            [$(<$rules>::BOARDS),+].into_iter().flatten()
        }

        /// Every achievement of every game.
        pub fn achievements() -> impl Iterator<Item = &'static Achievement> {
            std::iter::empty()$(.chain(<$rules>::FEATS.iter().map(|feat| &feat.achievement)))+
        }

        /// The choices made before a match of any game.
        #[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        #[non_exhaustive]
        pub enum Setup {
            $(#[doc = stringify!($variant)] $variant(<$rules as Rules>::Setup),)+
        }

        /// The state of a match of any game.
        #[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        #[non_exhaustive]
        pub enum Game {
            $(#[doc = stringify!($variant)] $variant($rules),)+
        }

        /// A cue of any game.
        #[derive(Clone, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Cue {
            $(#[doc = stringify!($variant)] $variant(<$rules as Rules>::Cue),)+
        }

        impl Setup {
            /// The name and version of the rules that play this set-up.
            pub fn rules(&self) -> (&'static str, u16) {
                match self { $(Self::$variant(_) => (<$rules>::NAME, <$rules>::VERSION),)+ }
            }

            /// See [`Rules::terms`].
            pub fn terms(&self) -> Result<Terms, SetupError> {
                match self { $(Self::$variant(setup) => <$rules>::terms(setup),)+ }
            }

            /// See [`Rules::start`].
            pub fn start(&self, luck: Luck) -> Game {
                match self { $(Self::$variant(setup) => Game::$variant(<$rules>::start(setup, luck)),)+ }
            }
        }

        impl Game {
            /// The name and version of this game's rules.
            pub fn rules(&self) -> (&'static str, u16) {
                match self { $(Self::$variant(_) => (<$rules>::NAME, <$rules>::VERSION),)+ }
            }

            /// See [`Rules::step`].
            pub fn step(&mut self, keys: &[KeyEvent], luck: Luck, cue: &mut dyn FnMut(Cue)) {
                match self {
                    $(Self::$variant(game) => game.step(keys, luck, &mut |c| cue(Cue::$variant(c))),)+
                }
            }

            /// See [`Rules::outcome`].
            pub fn outcome(&self) -> Option<Outcome> {
                match self { $(Self::$variant(game) => game.outcome(),)+ }
            }

            /// See [`Rules::record`].
            pub fn record(&self) -> Record {
                match self { $(Self::$variant(game) => game.record(),)+ }
            }

            /// See [`Rules::qualifies`].
            pub fn qualifies(&self) -> bool {
                match self { $(Self::$variant(game) => game.qualifies(),)+ }
            }

            /// Calls `each` with every achievement that this state earns `seat`.
            pub fn earned(&self, seat: Seat, each: &mut dyn FnMut(&'static Achievement)) {
                match self {
                    $(Self::$variant(game) => <$rules>::FEATS.iter()
                        .filter(|feat| (feat.test)(game, seat))
                        .for_each(|feat| each(&feat.achievement)),)+
                }
            }

            /// See [`Rules::is_sound`].
            pub fn is_sound(&self) -> bool {
                match self { $(Self::$variant(game) => game.is_sound(),)+ }
            }
        }
    };
}

// The order is the binary protocol's, so a new game or rules version goes at the end.
catalogue! {
    Snake(crate::snake::Game),
    Trek(crate::trek::Game),
    Nightmare(crate::nightmare::Game),
}
