//! Star Trek's achievements.

use super::Game;
use crate::achievement::{Feat, feat};

pub(super) const FEATS: &[Feat<Game>] = &[
    feat("trek-level-2", "Graduate", "Win level 1.", |game, _| game.level > 1),
    feat("trek-2-minutes", "Hold the Line", "Last 2 minutes in level 2.", |game, _| {
        lasted(game, 2)
    }),
    feat("trek-4-minutes", "No-Win Scenario", "Last 4 minutes in level 2.", |game, _| {
        lasted(game, 4)
    }),
    feat("trek-100-kills", "Ace", "Shoot 100 invaders in one game.", |game, _| {
        game.tally.kills >= 100
    }),
    feat("trek-double", "Two for One", "Shoot two invaders with one beam.", |game, _| {
        game.tally.best_shot >= 2
    }),
    feat("trek-unseen", "Long Shot", "Shoot an invader that is off screen.", |game, _| {
        game.tally.off_screen_kills > 0
    }),
    feat("trek-cadets", "Class Reunion", "Rescue 8 cadets in one game.", |game, _| {
        game.tally.cadets >= 8
    }),
];

fn lasted(game: &Game, minutes: u32) -> bool {
    game.level > 1 && game.level_time_ms() >= minutes * 60_000
}
