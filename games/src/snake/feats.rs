//! Snake's achievements.

use super::{Game, Mode, Setup};
use crate::achievement::{Feat, feat};
use crate::{SeatId, Simulation};

pub(super) const FEATS: &[Feat<Game>] = &[
    feat("snake-10", "Teacher's Pet", "Steal 10 A+ in single play.", 10, stolen),
    feat("snake-quick", "Cramming", "Steal 10 A+ within 30 seconds.", 10, |game, seat| {
        let is_in_time = game.steps <= 30 * u32::from(game.setup.speed.steps_per_second());
        if is_in_time { stolen(game, seat) } else { 0 }
    }),
    feat("snake-30", "Honour Roll", "Steal 30 A+ in single play.", 30, stolen),
    feat("snake-75", "Top of the Class", "Steal 75 A+ in single play.", 75, stolen),
    feat("snake-duel", "Last One Standing", "Win an online duel.", 1, |game, seat| {
        has_won(game, seat).into()
    }),
    feat(
        "snake-underdog",
        "Underdog",
        "Win an online duel as the shorter snake.",
        1,
        |game, seat| {
            let length = |seat: SeatId| game.snakes[seat.index()].body.len();
            (has_won(game, seat) && length(seat) < length(seat.opponent())).into()
        },
    ),
    feat(
        "snake-overtime",
        "Overtime",
        "Win an online duel that lasts over 90 seconds.",
        1,
        |game, seat| (has_won(game, seat) && game.steps_until_growth() == Some(0)).into(),
    ),
];

fn stolen(game: &Game, _: SeatId) -> u32 {
    if game.setup == Setup::standard(Mode::Single) { game.snakes[0].score.into() } else { 0 }
}

/// Whether `seat` has won a duel on the standard board.
fn has_won(game: &Game, seat: SeatId) -> bool {
    let is_standard =
        game.setup == Setup { speed: game.setup.speed, ..Setup::standard(Mode::Dual) };
    is_standard && game.placings().is_some_and(|placings| placings.winner() == Some(seat))
}
