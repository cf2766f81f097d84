//! The rate, the two levels, the end and the table.

use super::*;

fn in_level_2() -> Range {
    let mut range = Range::with(&[(100, 0)]);
    range.game.score = 90;
    range.shoot(Key::Fire);
    range
}

fn created_in_a_minute(keys: &[Key]) -> usize {
    let mut range = Range::live(0);
    keys.iter().for_each(|&key| _ = range.tap(key));
    range.game = Game { muster: 0, enemies: vec![], ..range.game };
    (0..60 * SECOND).map(|_| range.wait(1).game.enemies.drain(..).count()).sum()
}

#[test]
fn the_rate_keys_make_enemies_appear_faster_and_slower_within_limits() {
    assert_eq!(created_in_a_minute(&[]), 6);
    assert_eq!(created_in_a_minute(&[Key::RateUp]), 10);
    assert_eq!(created_in_a_minute(&[Key::RateDown]), 4);
    assert_eq!(created_in_a_minute(&[Key::RateUp; 20]), 60);
    assert_eq!(created_in_a_minute(&[Key::RateDown; 20]), 3);
}

#[test]
fn only_a_rate_that_changes_is_announced() {
    let mut range = Range::with(&[]);
    range.tap(Key::RateDown).tap(Key::RateDown).tap(Key::RateDown);
    assert_eq!(range.cues, [Cue::RateChanged(4), Cue::RateChanged(3)]);
}

#[test]
fn the_first_enemy_comes_alone_and_leaves_time_to_aim() {
    for seed in 0..20 {
        let mut range = Range::live(seed);
        while range.game.targets().next().is_none() {
            range.wait(1);
        }
        let game = &range.wait(3 * SECOND / 2).game;
        assert_eq!((game.enemies.len(), game.tally.rams), (1, 0));
    }
}

#[test]
fn a_score_of_0_plays_on_and_a_negative_one_ends_the_game() {
    for (score, outcome) in [(50, None), (40, Some(Placings::solo(false)))] {
        for mut range in [Range::with(&[]), in_level_2()] {
            range.game.score = score;
            range.add_enemy(-10, 0);
            assert_eq!(range.wait(1).game.placings(), outcome);
        }
    }
}

#[test]
fn a_lost_game_stays_as_it_ended() {
    let mut range = Range::with(&[(10, 0), (100, 0)]);
    let end = range.wait(1).game.clone();
    assert_eq!(range.shoot(Key::Fire).game.enemies, end.enemies);
    assert_eq!(
        (range.game.record(), range.game.placings()),
        (end.record(), Some(Placings::solo(false)))
    );
}

#[test]
fn level_1_is_won_at_100_points_and_score_and_power_carry_over() {
    let mut range = Range::with(&[(100, 0)]);
    range.game.score = 80;
    assert_eq!(range.shoot(Key::Fire).game.level, 1);

    let mut range = in_level_2();
    let game = &range.game;
    assert_eq!((game.level, game.score, game.ship.power, game.placings()), (2, 100, 120, None));
    assert!(game.level_ticks < game.ticks);
    assert_eq!(range.wait(SECOND).count(Cue::LevelUp), 1);
}

#[test]
fn in_level_2_the_rate_keys_do_nothing_and_the_speed_keys_work() {
    for key in [Key::RateUp, Key::RateDown] {
        let (mut pressed, mut left) = (in_level_2(), in_level_2());
        pressed.tap(key);
        left.wait(1);
        assert_eq!((pressed.game, pressed.cues), (left.game, left.cues));
    }
    assert_eq!(in_level_2().tap(Key::Faster).game.ship.speed, 1);
}

#[test]
fn in_level_2_the_rate_keeps_rising() {
    let mut range = in_level_2();
    assert_eq!(range.game.rate, 20);
    let rates: Vec<_> = (0..120).map(|_| range.wait(3 * SECOND).game.rate).collect();
    assert!(rates.is_sorted_by(|earlier, later| earlier < later));
    assert_eq!([rates[19], rates[39], rates[59], rates[99]], [53, 170, 453, 1848]);
}

#[test]
fn the_table_ranks_level_2_by_its_time_and_then_level_1_by_kills() {
    let merit = |level, level_ticks, kills| {
        let tally = Tally { kills, ..Tally::default() };
        Game { level, level_ticks, tally, ..Range::live(0).game }.record().merit
    };
    let best_first =
        [merit(2, 601, 10), merit(2, 600, 99), merit(2, 0, 10), merit(1, 9, 999), merit(1, 999, 9)];
    assert!(best_first.is_sorted_by(|a, b| a > b));
    assert_eq!(merit(1, 1, 5), merit(1, 999, 5));
}

#[test]
fn a_row_of_the_top_ten_shows_the_time_in_its_level() {
    let board = Game::spec(&Setup {}).unwrap().board.unwrap();
    assert_eq!((board.id, board.top), ("trek", 10));
    let row = |level| {
        let tally = Tally { kills: 31, cadets: 4, ..Tally::default() };
        let game = Game { level, ticks: 9000, level_ticks: 3690, tally, ..Range::live(0).game };
        board.columns.iter().map(|column| column.cell(&game.record())).collect::<Vec<_>>()
    };
    assert_eq!([row(1), row(2)], [["1", "1:01.5", "31", "4"], ["2", "1:01.5", "31", "4"]]);
}
