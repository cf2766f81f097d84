//! COMPANY's achievements.

use super::Game;
use crate::achievement::{Feat, feat};

pub(super) const FEATS: &[Feat<Game>] = &[
    feat("company-floor", "Holding Hands", "Reach floor 6 in company.", 6, |game, seat| {
        game.team.share(seat, game.floor.depth)
    }),
    feat("company-wake", "Wake Up!", "Wake 3 friends in one run.", 3, |game, seat| {
        game.team.member(seat).deeds.rescues.into()
    }),
    feat(
        "company-assist",
        "On Three",
        "Open gates or stun stalkers 10 times in one run.",
        10,
        |game, seat| game.team.member(seat).deeds.assists.into(),
    ),
];
