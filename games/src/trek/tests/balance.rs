//! The game's balance on a few seeds. The `trek_pilots` example flies a hundred.

use super::*;
use crate::Agent;

const MINUTE: u32 = 60 * SECOND;

/// Flies until the game is lost or `done`, for 15 minutes at most.
fn fly(style: Style, mut range: Range, done: impl Fn(&Game) -> bool) -> Game {
    let mut pilot = Autopilot::new(style);
    while range.game.placings().is_none() && !done(&range.game) && range.game.ticks < 15 * MINUTE {
        range.step(&pilot.inputs(&crate::Game::Trek(range.game.clone()), SeatId::FIRST));
    }
    range.game
}

#[test]
fn a_pilot_that_does_nothing_loses_level_1() {
    for seed in 0..10 {
        let end = fly(Style::Idle, Range::live(seed), |_| false);
        assert_eq!((end.level, end.placings()), (1, Some(Placings::solo(false))));
    }
}

#[test]
fn a_simple_pilot_usually_wins_level_1_in_about_two_minutes() {
    let ends = (0..20).map(|seed| fly(Style::Simple, Range::live(seed), |game| game.level == 2));
    let wins = ends.filter(|end| end.level == 2 && (MINUTE..3 * MINUTE).contains(&end.ticks));
    assert!(wins.count() >= 15);
}

#[test]
fn the_invaders_beat_every_pilot_in_level_2_and_the_best_lasts_longest() {
    for seed in 0..2 {
        let [spinner, best] = [Style::Spinner, Style::Best].map(|style| {
            let mut range = Range::live(seed);
            range.game.score = Game::WINNING_SCORE;
            let end = fly(style, range, |_| false);
            assert_eq!((end.level, end.placings()), (2, Some(Placings::solo(false))));
            end.level_ticks
        });
        assert!(best > spinner + MINUTE);
    }
}

#[test]
fn no_hoard_of_points_outlasts_the_top_of_the_ramp() {
    for style in [Style::Simple, Style::Spinner, Style::Best] {
        let mut range = Range::live(0);
        range.game = Game { level: 2, level_ticks: 8 * MINUTE, score: 20_000, ..range.game };
        let end = fly(style, range, |game| game.ticks == MINUTE);
        assert_eq!(
            end.placings(),
            Some(Placings::solo(false)),
            "{style:?} still has {}",
            end.score
        );
    }
}

#[test]
fn a_full_galaxy_gets_no_more_enemies() {
    let mut range = Range::with(&[(900, 500); Game::MAX_ENEMIES - 1]);
    range.game = Game { level: 2, level_ticks: 10 * MINUTE, ..range.game };
    range.quiet = false;
    assert_eq!(range.wait(20).game.enemies.len(), Game::MAX_ENEMIES);
}
