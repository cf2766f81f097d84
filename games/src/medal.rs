//! Medals: the game's own targets, three for each table and level. Like achievements, they are no
//! part of the frozen rules.

use crate::{Record, Setup, catalogue};

/// A grade of a run, ordered from the worst to the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Medal {
    /// The easiest.
    Bronze,
    /// The middle one.
    Silver,
    /// The hardest.
    Gold,
}

impl Medal {
    /// Its name for people, in lower case.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Bronze => "bronze",
            Self::Silver => "silver",
            Self::Gold => "gold",
        }
    }
}

/// What a run must do for a medal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    /// What the run earns.
    pub medal: Medal,
    /// The least [`Record::merit`] that earns it.
    pub merit: i64,
    /// The target for people, such as "500 points".
    pub words: String,
}

/// From bronze to gold: the least [`Record::merit`] that earns the medal, and that target for people.
pub type Medals = [(i64, String); 3];

pub(crate) fn points(score: i64) -> (i64, String) {
    (score, format!("{score} points"))
}

/// What runs are compared in: a table, or a level that has none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Contest(
    /// The id of the table or the level. It never changes.
    pub &'static str,
);

impl Contest {
    /// The contest that a set-up's runs are in, if it has one.
    pub fn of(setup: &Setup) -> Option<Self> {
        match setup {
            Setup::Term(setup) => Some(Self(setup.level()?.id)),
            _ => Some(Self(setup.spec().ok()?.board?.id)),
        }
    }

    /// From bronze to gold.
    pub fn targets(self) -> Vec<Target> {
        let medals = [Medal::Bronze, Medal::Silver, Medal::Gold].into_iter();
        let target = |(medal, (merit, words))| Target { medal, merit, words };
        medals.zip(catalogue::medals(self.0).into_iter().flatten()).map(target).collect()
    }

    /// The best medal that a run earns, given that it qualifies.
    pub fn medal(self, record: &Record) -> Option<Medal> {
        self.targets().iter().rfind(|target| target.merit <= record.merit).map(|it| it.medal)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::nightmare::{self, BuiltIn, Difficulty};
    use crate::{Dice, Simulation, term};

    #[test]
    fn every_table_and_level_has_three_rising_targets() {
        let levels = term::Level::all().map(|level| level.id);
        for id in crate::boards().map(|board| board.id).chain(levels) {
            let merits: Vec<_> = Contest(id).targets().iter().map(|it| it.merit).collect();
            assert!(merits.len() == 3 && merits.is_sorted_by(|a, b| a < b), "{id}: {merits:?}");
        }
    }

    #[test]
    fn a_mazes_medal_goes_by_its_score_whatever_the_time() {
        let setup =
            Setup::Nightmare(nightmare::Setup::built_in(BuiltIn::Nursery, Difficulty::Hard));
        let crate::Game::Nightmare(mut game) = setup.start(Dice::new(0).luck()) else { panic!() };
        let mut medal = |score, ticks| {
            (game.player.score, game.ticks) = (score, ticks);
            Contest::of(&setup).unwrap().medal(&game.record())
        };
        assert_eq!([medal(20, 1), medal(21, u32::MAX)], [Medal::Bronze, Medal::Silver].map(Some));
        assert_eq!([medal(31, 1), medal(32, u32::MAX)], [Medal::Silver, Medal::Gold].map(Some));
    }
}
