//! DESCENT's achievements.

use super::Game;
use crate::SeatId;
use crate::achievement::{Feat, feat};

pub(super) const FEATS: &[Feat<Game>] = &[
    feat("descent-3", "Mind the Step", "Reach floor 3.", 3, depth),
    feat("descent-6", "Below the Cellar", "Reach floor 6.", 6, depth),
    feat("descent-10", "No Bottom", "Reach floor 10.", 10, depth),
    feat("descent-gold", "Tooth Fairy", "Pick up 30 $ in one run.", 30, |game, _| {
        game.tally.gold.into()
    }),
    feat("descent-silent", "On Tiptoe", "Leave 3 floors with no creak or shot.", 3, |game, _| {
        game.tally.silent_floors.into()
    }),
    feat("descent-stun", "Go Away", "Shoot the stalker 3 times in one run.", 3, |game, _| {
        game.tally.stuns.into()
    }),
    feat(
        "descent-escape",
        "Right Behind You",
        "Take the stairs while it hunts you.",
        1,
        |game, _| game.tally.escapes.into(),
    ),
];

fn depth(game: &Game, _: SeatId) -> u32 {
    game.floor.depth.into()
}
