//! Medals: the game's own targets, three for each table and level. Like achievements, they are no
//! part of the frozen rules.

use crate::nightmare::{BuiltIn, Difficulty};
use crate::{Record, Setup, Simulation, descent, rescue, term, trek};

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
        let points = |score: i64| (score, format!("{score} points"));
        let targets = match self.0 {
            "snake" => Some([10, 30, 75].map(|score| (score, format!("{score} A+")))),
            "trek" => Some([0, 2, 4].map(held_out)),
            id if id == rescue::Game::BOARDS[0].id => Some([2_000, 15_000, 50_000].map(points)),
            id if id == descent::Game::BOARDS[0].id => Some([300, 700, 1_400].map(points)),
            id => match term::Level::all().find(|level| level.id == id) {
                Some(level) => Some(level.medals.map(|score| match score {
                    0 => (0, "Pass the level".into()),
                    _ => points(score.into()),
                })),
                None => maze_of(id).map(escapes),
            },
        };
        let medals = [Medal::Bronze, Medal::Silver, Medal::Gold].into_iter();
        let target = |(medal, (merit, words))| Target { medal, merit, words };
        medals.zip(targets.into_iter().flatten()).map(target).collect()
    }

    /// The best medal that a run earns, given that it qualifies.
    pub fn medal(self, record: &Record) -> Option<Medal> {
        self.targets().iter().rfind(|target| target.merit <= record.merit).map(|it| it.medal)
    }
}

fn held_out(minutes: i64) -> (i64, String) {
    let words = match minutes {
        0 => "Reach level 2".into(),
        _ => format!("{minutes} minutes in level 2"),
    };
    (trek::LEVEL_2_MERIT + minutes * 60 * i64::from(trek::TICKS_PER_SECOND), words)
}

fn maze_of(board: &str) -> Option<BuiltIn> {
    let has_it = |maze: &BuiltIn| Difficulty::ALL.iter().any(|&it| maze.board(it).id == board);
    BuiltIn::ALL.into_iter().find(has_it)
}

fn escapes(maze: BuiltIn) -> [(i64, String); 3] {
    let all = i64::from(maze.maze().summary().score_items);
    [0, all * 2 / 3, all].map(|score| match score {
        0 => (0, "Escape".into()),
        _ => (score << u32::BITS, format!("Escape with {score} $")),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Dice, nightmare};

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
