//! NIGHTMARE's achievements. A player's own maze earns none.

use super::{BuiltIn, Difficulty, Game};
use crate::achievement::{Feat, feat};
use crate::{Outcome, Winner};

pub(super) const FEATS: &[Feat<Game>] = &[
    feat("nightmare-nursery", "Lights On", "Escape the Nursery.", 1, |game, _| {
        (escaped(game) == Some(BuiltIn::Nursery)).into()
    }),
    feat("nightmare-cellar", "Up the Stairs", "Escape the Cellar.", 1, |game, _| {
        (escaped(game) == Some(BuiltIn::Cellar)).into()
    }),
    feat("nightmare-manor", "Morning at Last", "Escape the Manor.", 1, |game, _| {
        (escaped(game) == Some(BuiltIn::Manor)).into()
    }),
    feat("nightmare-hard", "Heavy Sleeper", "Escape a maze on Hard.", 1, |game, _| {
        (escaped(game).is_some() && game.difficulty == Difficulty::Hard).into()
    }),
    feat("nightmare-unhurt", "Not a Scratch", "Escape a maze and lose no health.", 1, |game, _| {
        (escaped(game).is_some() && game.tally.damage == 0).into()
    }),
    feat("nightmare-rich", "Sweet Dreams", "Escape a maze with every $.", 1, |game, _| {
        (escaped(game).is_some() && game.player.score == game.tally.score_items).into()
    }),
    feat("nightmare-close", "Close Call", "Escape a maze with 1 health.", 1, |game, _| {
        (escaped(game).is_some() && game.player.health == 1).into()
    }),
];

fn escaped(game: &Game) -> Option<BuiltIn> {
    game.built_in.filter(|_| game.outcome == Some(Outcome::Won(Winner::First)))
}
