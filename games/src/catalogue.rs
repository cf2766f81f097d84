//! The list of games, and the enums that let other code handle any of them.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use crate::team::{Body, Position, Team};
use crate::{
    Achievement, Agent, Board, Course, Input, Luck, Medals, Placings, Record, SeatId, SetupError,
    Simulation, Skill, Spec,
};

macro_rules! catalogue {
    ($($variant:ident($rules:ty),)+) => {
        /// The name and version of every set of rules that this build can play.
        pub const RULES: &[(&str, u16)] = &[$((<$rules>::NAME, <$rules>::VERSION)),+];

        /// Every leaderboard of every game.
        pub fn boards() -> impl Iterator<Item = &'static Board> {
            [$(<$rules>::BOARDS),+].into_iter().flatten()
        }

        /// The leaderboards of the rules with this name and version.
        pub fn boards_of(rules: (&str, u16)) -> &'static [Board] {
            match rules {
                $((<$rules>::NAME, <$rules>::VERSION) => <$rules>::BOARDS,)+
                _ => &[],
            }
        }

        /// Every achievement of every game.
        pub fn achievements() -> impl Iterator<Item = &'static Achievement> {
            std::iter::empty()$(.chain(<$rules>::FEATS.iter().map(|feat| &feat.achievement)))+
        }

        /// See [`Simulation::presets`].
        pub fn presets() -> impl Iterator<Item = (&'static str, Setup)> {
            std::iter::empty()$(
                .chain(<$rules>::presets().into_iter().map(|(name, it)| (name, Setup::$variant(it))))
            )+
        }

        pub(crate) fn medals(contest: &str) -> Option<Medals> {
            [$(<$rules>::medals),+].into_iter().find_map(|medals| medals(contest))
        }

        /// The choices made before a match of any game.
        #[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum Setup {
            $(#[doc = stringify!($variant)] $variant(<$rules as Simulation>::Setup),)+
        }

        /// The state of a match of any game.
        #[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum Game {
            $(#[doc = stringify!($variant)] $variant($rules),)+
        }

        /// A cue of any game.
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub enum Cue {
            $(#[doc = stringify!($variant)] $variant(<$rules as Simulation>::Cue),)+
        }

        impl Setup {
            /// The name and version of the rules that play this set-up.
            pub fn rules(&self) -> (&'static str, u16) {
                match self { $(Self::$variant(_) => (<$rules>::NAME, <$rules>::VERSION),)+ }
            }

            /// See [`Simulation::spec`].
            pub fn spec(&self) -> Result<Spec, SetupError> {
                match self { $(Self::$variant(setup) => <$rules>::spec(setup),)+ }
            }

            /// See [`Simulation::computer`].
            pub fn computer(&self, skill: Skill, seed: u64) -> Box<dyn Agent> {
                match self { $(Self::$variant(setup) => <$rules>::computer(setup, skill, seed),)+ }
            }

            /// The state at tick 0.
            pub fn start(&self, luck: Luck) -> Game {
                match self { $(Self::$variant(setup) => Game::$variant(<$rules>::start(setup, luck)),)+ }
            }
        }

        impl Game {
            /// The name and version of this game's rules.
            pub fn rules(&self) -> (&'static str, u16) {
                match self { $(Self::$variant(_) => (<$rules>::NAME, <$rules>::VERSION),)+ }
            }

            /// See [`Simulation::advance`].
            pub fn advance(&mut self, inputs: &[Input], luck: Luck, cue: &mut dyn FnMut(Cue)) {
                match self {
                    $(Self::$variant(game) => game.advance(inputs, luck, &mut |c| cue(Cue::$variant(c))),)+
                }
            }

            /// See [`Simulation::placings`].
            pub fn placings(&self) -> Option<Placings> {
                match self { $(Self::$variant(game) => game.placings(),)+ }
            }

            /// See [`Simulation::standings`].
            pub fn standings(&self) -> Option<Placings> {
                match self { $(Self::$variant(game) => game.standings(),)+ }
            }

            /// See [`Simulation::is_alive`].
            pub fn is_alive(&self, seat: SeatId) -> bool {
                match self { $(Self::$variant(game) => game.is_alive(seat),)+ }
            }

            /// See [`Simulation::is_safe`].
            pub fn is_safe(&self, seat: SeatId, inputs: &[Input]) -> bool {
                match self { $(Self::$variant(game) => game.is_safe(seat, inputs),)+ }
            }

            /// What the first seat has achieved so far.
            pub fn record(&self) -> Record {
                match self { $(Self::$variant(game) => game.record(),)+ }
            }

            /// Whether the game's table takes the run if it stops here.
            pub fn qualifies(&self) -> bool {
                match self { $(Self::$variant(game) => game.qualifies(),)+ }
            }

            /// Calls `each` with every achievement of these rules, and the count of `seat` in this state.
            pub fn progress(&self, seat: SeatId, each: &mut dyn FnMut(&'static Achievement, u32)) {
                match self {
                    $(Self::$variant(game) => {
                        <$rules>::FEATS.iter().for_each(|it| each(&it.achievement, (it.count)(game, seat)))
                    })+
                }
            }

            /// See [`Simulation::course`].
            pub fn course(&self) -> Option<&Course> {
                match self { $(Self::$variant(game) => game.course(),)+ }
            }

            /// See [`Simulation::team`].
            pub fn team(&self) -> Option<&Team> {
                match self { $(Self::$variant(game) => game.team(),)+ }
            }

            /// See [`Simulation::bodies`].
            pub fn bodies(&self) -> Vec<(Body, Position)> {
                match self { $(Self::$variant(game) => game.bodies(),)+ }
            }

            /// Whether this state, which may come from a socket, is safe to step and to draw.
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
    Party(crate::party::Game),
    Term(crate::term::Game),
    Rescue(crate::rescue::Game),
    Descent(crate::descent::Game),
    Fleet(crate::fleet::Game),
    Company(crate::company::Game),
}

/// Why a set-up without [`Spec::saves`] cannot be saved, in words for the player.
pub const NO_SAVES: &str = "Only single-player Snake can be saved.";

/// The set-up of each game that has both a course and a table, with that table.
pub fn courses() -> impl Iterator<Item = (Setup, &'static Board)> {
    static COURSES: LazyLock<Vec<(Setup, &Board)>> = LazyLock::new(|| {
        let table = |setup: &Setup| setup.spec().ok().filter(|spec| spec.has_course)?.board;
        presets().filter_map(|(_, setup)| table(&setup).map(|board| (setup, board))).collect()
    });
    COURSES.iter().cloned()
}

/// What a tournament's matches are made of.
pub fn duel() -> Setup {
    Setup::Snake(crate::snake::Setup::standard(crate::snake::Mode::Dual))
}

impl Game {
    /// Calls `each` with every achievement that this state earns `seat`.
    pub fn earned_by(&self, seat: SeatId, each: &mut dyn FnMut(&'static Achievement)) {
        self.progress(seat, &mut |achievement, count| {
            if count >= achievement.needed {
                each(achievement);
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::snake::{self, Mode};
    use crate::{LateInput, RoomKind, nightmare, party, trek};

    #[test]
    fn each_game_states_its_rooms_policies() {
        let snake = |mode| Setup::Snake(snake::Setup::standard(mode));
        let policies = |setup: Setup| {
            let Spec { room, is_rated, is_head_to_head, late_input, saves, .. } =
                setup.spec().unwrap();
            (room, is_rated, is_head_to_head, late_input, saves)
        };
        assert_eq!(
            policies(snake(Mode::Single)),
            (RoomKind::Solo, false, false, LateInput::NoWait, true)
        );
        assert_eq!(policies(duel()), (RoomKind::Duel, true, true, LateInput::DelayStep, false));
        let party = Setup::Party(party::Setup::default());
        assert_eq!(policies(party), (RoomKind::Party, false, false, LateInput::HoldSeat, false));
        let maze =
            nightmare::Setup::built_in(nightmare::BuiltIn::Manor, nightmare::Difficulty::Easy);
        let others = [snake(Mode::Auto), Setup::Trek(trek::Setup {}), Setup::Nightmare(maze)];
        for setup in others.into_iter().chain(courses().map(|(setup, _)| setup)) {
            assert_eq!(policies(setup), (RoomKind::Solo, false, false, LateInput::NoWait, false));
        }
    }

    #[test]
    fn a_table_belongs_to_one_version_of_one_game() {
        for board in boards() {
            let has_it =
                |rules: &&(&str, u16)| boards_of(**rules).iter().any(|it| it.id == board.id);
            assert_eq!(RULES.iter().filter(has_it).count(), 1, "{}", board.id);
        }
        assert!(boards_of(("snake", 2)).is_empty());
    }
}
