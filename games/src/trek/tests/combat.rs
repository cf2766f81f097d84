//! Enemies, lasers and rams.

use std::collections::BTreeSet;

use super::*;
use crate::trek::enemy::FLEE_TICKS;

fn kills(key: Key, enemies: &[(i32, i32)]) -> u16 {
    Range::with(enemies).shoot(key).game.tally.kills
}

#[test]
fn an_enemy_is_created_every_so_many_ticks_cloaked_and_out_of_view() {
    let mut range = Range::live(0);
    range.game.rate = 60;
    range.game.muster = 0;
    for _ in 0..200 {
        assert_eq!(range.wait(SECOND - 1).game.enemies, []);
        assert!(!range.wait(1).enemy().is_on_screen());
        let enemy = range.game.enemies.remove(0);
        assert_eq!((enemy.cloaked, enemy.uncloaked_percent()), (true, 0));
    }
}

#[test]
fn enemies_uncloak_on_every_side_of_the_border_even_at_top_speed() {
    let mut sides = BTreeSet::new();
    for seed in 0..40 {
        let mut range = Range::live(seed);
        range.game.ship.speed = Ship::MAX_SPEED;
        while range.game.enemies.first().is_none_or(|enemy| enemy.cloaked) {
            range.wait(1);
        }
        let at = range.enemy();
        assert!(at.is_on_screen() && !at.is_within(pixels(314, 174)), "{at:?}");
        assert_eq!(range.count(Cue::Uncloaked(range.game.enemies[0].position)), 1);
        let on_a_flank = at.x.abs() > 314 * PIXEL;
        sides.insert(if on_a_flank { (at.x.signum(), 0) } else { (0, at.y.signum()) });
    }
    assert_eq!(sides.len(), 4);
}

#[test]
fn an_enemy_takes_half_a_second_to_appear_and_faces_where_it_flies() {
    let mut range = Range::with(&[(300, 0)]);
    assert_eq!(range.wait(15).game.enemies[0].uncloaked_percent(), 50);
    assert_eq!(range.wait(15).game.enemies[0].uncloaked_percent(), 100);
    assert!(Heading::nearest(range.game.enemies[0].velocity).vector().x < 0);
}

#[test]
fn enemies_fly_with_some_randomness_and_ram_the_ship() {
    let mut paths = BTreeSet::new();
    for seed in 0..10 {
        let mut range = Range { dice: Dice::new(seed), ..Range::with(&[(300, 0)]) };
        paths.insert(range.wait(4 * SECOND).enemy().y);
        assert_eq!(range.wait(4 * SECOND).game.tally.rams, 1);
    }
    assert_eq!(paths.len(), 10);
}

#[test]
fn an_enemy_flees_from_a_beam_that_passes_near() {
    for key in [Key::Fire, Key::Blast] {
        let mut range = Range::with(&[(80, 60), (-150, 0)]);
        range.shoot(key);
        let fleeing: Vec<_> = range.game.enemies.iter().map(Enemy::is_fleeing).collect();
        assert_eq!(fleeing, [true, false]);
        assert!(range.wait(FLEE_TICKS.into()).enemy().length() > 125 * PIXEL);
    }
}

#[test]
fn steady_fire_does_not_hold_an_enemy_off() {
    let mut range = Range::with(&[(-60, 0)]);
    assert_eq!(range.step(&[press(Key::Fire)]).wait(4 * SECOND).game.tally.rams, 1);
}

#[test]
fn the_standard_laser_reaches_a_quarter_of_the_screen_for_no_power() {
    assert_eq!([kills(Key::Fire, &[(160, 0)]), kills(Key::Fire, &[(168, 0)])], [1, 0]);
    let mut range = Range::with(&[]);
    assert_eq!(range.tap(Key::Fire).wait(5).game.beam.unwrap().length(), 160 * PIXEL);
    assert_eq!((range.game.ship.power, &range.cues[..]), (100, &[Cue::Fired][..]));
}

#[test]
fn the_full_power_laser_reaches_half_the_screen_for_3_power() {
    assert_eq!([kills(Key::Blast, &[(320, 0)]), kills(Key::Blast, &[(345, 0)])], [1, 0]);
    let mut range = Range::with(&[]);
    assert_eq!(range.tap(Key::Blast).wait(5).game.beam.unwrap().length(), 320 * PIXEL);
    assert_eq!((range.game.ship.power, &range.cues[..]), (97, &[Cue::Blasted][..]));
    assert_eq!(range.game.tally.blasts, 1);
}

#[test]
fn full_power_with_under_3_power_only_clicks() {
    let mut range = Range::with(&[(100, 0)]);
    range.game.ship.power = 2;
    range.shoot(Key::Blast);
    assert_eq!((range.game.ship.power, &range.cues[..]), (2, &[Cue::Clicked][..]));
    range.game.ship.power = 3;
    assert_eq!(range.shoot(Key::Blast).game.tally.kills, 1);
}

#[test]
fn a_waiting_blast_clicks_if_the_power_goes_first() {
    let mut range = Range::with(&[]);
    range.tap(Key::Fire).tap(Key::Blast).game.ship.power = 2;
    assert_eq!(range.wait(SECOND).cues, [Cue::Fired, Cue::Clicked]);
}

#[test]
fn a_laser_kills_an_enemy_that_is_off_screen() {
    let mut range = Range::with(&[(0, -300)]);
    let tally = range.tap(Key::Up).shoot(Key::Blast).game.tally;
    assert_eq!((tally.kills, tally.off_screen_kills), (1, 1));
}

#[test]
fn a_laser_kills_across_the_edge_of_the_galaxy() {
    let mut range = Range::with(&[]);
    range.game.ship.position = pixels(1900, 0);
    range.add_enemy(100, -5);
    assert_eq!(range.shoot(Key::Fire).game.tally.kills, 1);
}

#[test]
fn a_beam_kills_everything_along_it_and_nothing_behind() {
    let line: Vec<_> = (20..=160).step_by(5).map(|x| (x, 0)).chain([(-40, 0)]).collect();
    let mut range = Range::with(&line);
    let tally = range.shoot(Key::Fire).game.tally;
    assert_eq!((tally.kills, tally.best_shot, tally.off_screen_kills), (29, 29, 0));
    assert_eq!(range.game.enemies.len(), 1);
}

#[test]
fn the_fastest_enemy_cannot_cross_a_beam_between_two_ticks() {
    for y in 15..30 {
        let mut range = Range::with(&[]);
        range.tap(Key::Fire).wait(4).add_enemy(100, -y);
        range.game.enemies[0].velocity = pixels(0, 24);
        assert_eq!(range.wait(4).game.tally.kills, 1);
    }
}

#[test]
fn a_shot_bends_to_an_enemy_that_is_roughly_ahead() {
    assert_eq!([kills(Key::Fire, &[(140, 44)]), kills(Key::Fire, &[(140, 50)])], [1, 0]);
}

#[test]
fn holding_fire_repeats_at_the_reload_rate_and_tapping_is_no_faster() {
    let (mut holder, mut tapper) = (Range::with(&[]), Range::with(&[]));
    holder.step(&[press(Key::Fire)]).wait(179).step(&[release(Key::Fire)]).wait(SECOND);
    (0..180).for_each(|_| _ = tapper.tap(Key::Fire));
    assert_eq!([holder.count(Cue::Fired), tapper.count(Cue::Fired)], [10, 10]);
}

#[test]
fn a_shot_asked_for_during_the_reload_follows_it() {
    let mut range = Range::with(&[]);
    range.step(&[press(Key::Fire)]).tap(Key::Blast).wait(16);
    assert_eq!(range.cues, [Cue::Fired]);
    assert_eq!(range.wait(36).cues, [Cue::Fired, Cue::Blasted]);
    assert_eq!(range.wait(1).cues, [Cue::Fired, Cue::Blasted, Cue::Fired]);
}

#[test]
fn a_kill_gives_10_points_and_20_power_up_to_the_maximum() {
    let mut range = Range::with(&[(100, 0)]);
    range.shoot(Key::Fire);
    assert_eq!((range.game.score, range.game.ship.power), (10, 120));
    assert!(matches!(range.cues[..], [Cue::Fired, Cue::Killed(_)]));
    range.game.ship.power = Ship::MAX_POWER - 1;
    range.wait(SECOND).add_enemy(100, 0);
    assert_eq!(range.shoot(Key::Fire).game.ship.power, Ship::MAX_POWER);
}

#[test]
fn a_ram_costs_50_points_and_destroys_the_rammer() {
    let mut range = Range::with(&[(20, 0)]);
    range.game.score = 70;
    range.wait(SECOND);
    assert_eq!((range.game.score, range.game.enemies.len()), (20, 0));
    assert!(matches!(range.cues[..], [Cue::Rammed(_)]));
}

#[test]
fn a_shot_at_the_last_moment_beats_the_ram() {
    assert_eq!(Range::with(&[(14, 0)]).wait(1).game.score, -50);
    assert_eq!(Range::with(&[(14, 0)]).tap(Key::Fire).game.score, 10);
}
