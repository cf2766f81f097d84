//! RESCUE's achievements.

use super::Game;
use crate::achievement::{Feat, feat};

pub(super) const FEATS: &[Feat<Game>] = &[
    feat("rescue-boss", "Giant Killer", "Destroy a boss.", 1, |game, _| game.tally.bosses.into()),
    feat("rescue-wave", "Deep Space", "Reach wave 9.", 9, |game, _| game.wave.number.into()),
    feat("rescue-cadets", "Roll Call", "Rescue 20 cadets in one run.", 20, |game, _| {
        game.tally.rescued.into()
    }),
    feat("rescue-bridge", "Standing Room", "Raise the multiplier to 10.", 10, |game, _| {
        game.multiplier()
    }),
    feat("rescue-freed", "Let Go", "Free 3 pods from snatchers in one run.", 3, |game, _| {
        game.tally.freed.into()
    }),
    feat("rescue-mines", "Own Medicine", "Catch 3 invaders in mines in one run.", 3, |game, _| {
        game.tally.mined.into()
    }),
    feat("rescue-unhurt", "Fresh Paint", "Reach wave 5 and lose no hull.", 5, |game, _| {
        if game.tally.damage == 0 { game.wave.number.into() } else { 0 }
    }),
];
