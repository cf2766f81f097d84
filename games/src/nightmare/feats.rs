//! NIGHTMARE's achievements. A player's own maze earns none.

use super::{BuiltIn, Difficulty, Game};
use crate::achievement::{Feat, feat};
use crate::{Outcome, Seat};

pub(super) const FEATS: &[Feat<Game>] = &[
    feat("nightmare-nursery", "Lights On", "Escape the Nursery.", |game, _| {
        escaped(game) == Some(BuiltIn::Nursery)
    }),
    feat("nightmare-cellar", "Up the Stairs", "Escape the Cellar.", |game, _| {
        escaped(game) == Some(BuiltIn::Cellar)
    }),
    feat("nightmare-manor", "Morning at Last", "Escape the Manor.", |game, _| {
        escaped(game) == Some(BuiltIn::Manor)
    }),
    feat("nightmare-hard", "Heavy Sleeper", "Escape a maze on Hard.", |game, _| {
        escaped(game).is_some() && game.difficulty == Difficulty::Hard
    }),
    feat("nightmare-unhurt", "Not a Scratch", "Escape a maze and lose no health.", |game, _| {
        escaped(game).is_some() && game.tally.damage == 0
    }),
    feat("nightmare-rich", "Sweet Dreams", "Escape a maze with every $.", |game, _| {
        escaped(game).is_some() && game.player.score == game.tally.score_items
    }),
    feat("nightmare-close", "Close Call", "Escape a maze with 1 health.", |game, _| {
        escaped(game).is_some() && game.player.health == 1
    }),
];

fn escaped(game: &Game) -> Option<BuiltIn> {
    game.built_in.filter(|_| game.outcome == Some(Outcome::Won(Seat::First)))
}
