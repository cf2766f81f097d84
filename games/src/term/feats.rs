//! TERM's achievements.

use super::{End, Game, MAX_COMBO, Setup};
use crate::achievement::{Feat, feat};

pub(super) const FEATS: &[Feat<Game>] = &[
    feat("term-pass", "Hall Pass", "Get out of a level by its door.", 1, |game, _| {
        (game.setup != Setup::Attack && game.end == Some(End::Passed)).into()
    }),
    feat("term-combo", "On a Roll", "Raise the combo to 9.", MAX_COMBO as u32, |game, _| {
        game.tally.best_combo.into()
    }),
    feat("term-exams", "Leaked Papers", "Steal 6 exam papers in one run.", 6, |game, _| {
        game.tally.exams.into()
    }),
    feat(
        "term-dares",
        "Class Clown",
        "Dare 10 leaps or close shaves in one run.",
        10,
        |game, _| game.tally.dares.into(),
    ),
    feat("term-late", "Saved by the Bell", "Get out in a level's last second.", 1, |game, _| {
        let is_last = game.steps_left() < game.level().steps_per_second;
        (game.setup != Setup::Attack && game.end == Some(End::Passed) && is_last).into()
    }),
    feat("term-finals", "School's Out", "Pass the Finals.", 1, |game, _| {
        (Setup::campaign().last() == Some(game.setup) && game.end == Some(End::Passed)).into()
    }),
    feat("term-attack", "Full Attendance", "Last the whole score attack.", 120, |game, _| {
        let seconds = game.steps / game.level().steps_per_second;
        if game.setup == Setup::Attack { seconds.into() } else { 0 }
    }),
];
