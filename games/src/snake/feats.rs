//! Snake's achievements.

use super::{Game, Mode, Setup};
use crate::achievement::{Feat, feat};
use crate::{Outcome, Seat};

pub(super) const FEATS: &[Feat<Game>] = &[
    feat("snake-10", "Teacher's Pet", "Steal 10 A+ in single play.", |game, _| stole(game, 10)),
    feat("snake-quick", "Cramming", "Steal 10 A+ within 30 seconds.", |game, _| {
        stole(game, 10) && game.steps <= 30 * u32::from(game.setup.speed.steps_per_second())
    }),
    feat("snake-30", "Honour Roll", "Steal 30 A+ in single play.", |game, _| stole(game, 30)),
    feat("snake-75", "Top of the Class", "Steal 75 A+ in single play.", |game, _| stole(game, 75)),
    feat("snake-duel", "Last One Standing", "Win an online duel.", won_duel),
    feat("snake-underdog", "Underdog", "Win an online duel as the shorter snake.", |game, seat| {
        let length = |seat: Seat| game.snakes[seat.index()].body.len();
        won_duel(game, seat) && length(seat) < length(seat.other())
    }),
    feat(
        "snake-overtime",
        "Overtime",
        "Win an online duel that lasts over 90 seconds.",
        |game, seat| won_duel(game, seat) && game.steps_until_growth() == Some(0),
    ),
];

fn stole(game: &Game, grades: u16) -> bool {
    game.setup == Setup::standard(Mode::Single) && game.snakes[0].score >= grades
}

fn won_duel(game: &Game, seat: Seat) -> bool {
    game.outcome == Some(Outcome::Won(seat))
        && game.setup == Setup { speed: game.setup.speed, ..Setup::standard(Mode::Dual) }
}
