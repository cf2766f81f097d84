//! FLEET's achievements.

use super::Game;
use crate::achievement::{Feat, feat};

pub(super) const FEATS: &[Feat<Game>] = &[
    feat("fleet-wave", "In Formation", "Reach wave 9 with a fleet.", 9, |game, seat| {
        game.team.share(seat, game.wave.number)
    }),
    feat("fleet-fetch", "No One Left", "Fetch 3 friends' pods in one run.", 3, |game, seat| {
        game.team.member(seat).deeds.rescues.into()
    }),
    feat(
        "fleet-assist",
        "Wingman",
        "Break armour or take a hit for a friend 10 times.",
        10,
        |game, seat| game.team.member(seat).deeds.assists.into(),
    ),
];
