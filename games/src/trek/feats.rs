//! Star Trek's achievements.

use super::Game;
use crate::SeatId;
use crate::achievement::{Feat, feat};

pub(super) const FEATS: &[Feat<Game>] = &[
    feat("trek-level-2", "Graduate", "Win level 1.", 1, |game, _| (game.level > 1).into()),
    feat("trek-2-minutes", "Hold the Line", "Last 2 minutes in level 2.", 120, seconds_held),
    feat("trek-4-minutes", "No-Win Scenario", "Last 4 minutes in level 2.", 240, seconds_held),
    feat("trek-100-kills", "Ace", "Shoot 100 invaders in one game.", 100, |game, _| {
        game.tally.kills.into()
    }),
    feat("trek-double", "Two for One", "Shoot two invaders with one beam.", 2, |game, _| {
        game.tally.best_shot.into()
    }),
    feat("trek-unseen", "Long Shot", "Shoot an invader that is off screen.", 1, |game, _| {
        game.tally.off_screen_kills.into()
    }),
    feat("trek-cadets", "Class Reunion", "Rescue 8 cadets in one game.", 8, |game, _| {
        game.tally.cadets.into()
    }),
];

fn seconds_held(game: &Game, _: SeatId) -> u32 {
    if game.level > 1 { game.level_time_ms() / 1000 } else { 0 }
}
