//! Steering, speed, power and cadets.

use super::*;
use crate::trek::helm::GRACE_TICKS;

/// The distance in pixels and the power of a second's flight.
fn a_second_at(speed: u8) -> (i32, u16) {
    let mut range = Range::with(&[]);
    let before = range.game.ship;
    (0..speed).for_each(|_| _ = range.tap(Key::Faster));
    range.game.ship = Ship { speed: range.game.ship.speed, ..before };
    let after = range.wait(SECOND).game.ship;
    (before.position.offset_to(after.position).x / PIXEL, before.power - after.power)
}

#[test]
fn a_game_starts_at_speed_1_with_100_power_and_no_points() {
    let game = Range::live(0).game;
    assert_eq!((game.ship.speed, game.ship.power, game.score, game.level), (1, 100, 0, 1));
    assert_eq!(game.placings(), None);
}

#[test]
fn the_arrows_give_eight_headings_and_the_ship_cruises_on() {
    use Key::{Down, Left, Right, Up};
    let ways: [(&[Key], _); 8] = [
        (&[Up], (0, -37)),
        (&[Up, Right], (26, -26)),
        (&[Right], (37, 0)),
        (&[Right, Down], (26, 26)),
        (&[Down], (0, 37)),
        (&[Down, Left], (-26, 26)),
        (&[Left], (-37, 0)),
        (&[Left, Up], (-26, -26)),
    ];
    for ((keys, travel), heading) in ways.into_iter().zip(Heading::ALL) {
        let mut range = Range::live(0);
        let start = range.game.ship.position;
        range.step(&keys.iter().copied().map(press).collect::<Vec<_>>());
        range.step(&keys.iter().copied().map(release).collect::<Vec<_>>()).wait(SECOND - 2);
        let moved = start.offset_to(range.game.ship.position);
        assert_eq!((moved.x / PIXEL, moved.y / PIXEL), travel);
        assert_eq!(range.game.ship.heading, heading);
    }
}

#[test]
fn letting_go_of_a_diagonal_keeps_it() {
    let mut range = Range::with(&[]);
    range.step(&[press(Key::Up), press(Key::Left)]).step(&[release(Key::Up)]);
    range.wait(u32::from(GRACE_TICKS) - 1).step(&[release(Key::Left)]).wait(SECOND);
    assert_eq!(range.game.ship.heading, Heading::UpLeft);
}

#[test]
fn keeping_one_key_of_a_diagonal_turns_to_it() {
    let mut range = Range::with(&[]);
    range.step(&[press(Key::Up), press(Key::Left)]).step(&[release(Key::Up)]);
    assert_eq!(range.wait(GRACE_TICKS.into()).game.ship.heading, Heading::Left);
}

#[test]
fn of_two_opposite_arrows_the_later_steers() {
    let mut range = Range::with(&[]);
    range.step(&[press(Key::Down)]).step(&[press(Key::Up)]);
    assert_eq!(range.game.ship.heading, Heading::Up);
    assert_eq!(range.step(&[release(Key::Up)]).wait(SECOND).game.ship.heading, Heading::Down);
}

#[test]
fn stray_releases_repeated_presses_and_the_second_seat_change_nothing() {
    let held = [press(Key::Faster), press(Key::RateUp), press(Key::Up), press(Key::Blast)];
    let mut noise = held.to_vec();
    noise.extend([Key::Left, Key::Fire, Key::Slower].map(release));
    noise.extend(Key::ALL.iter().map(|&key| Input::press(SeatId::SECOND, key)));
    noise.push(Input::release(SeatId::SECOND, Key::Up));
    let (mut noisy, mut calm) = (Range::live(0), Range::live(0));
    noisy.step(&held).step(&noise).step(&noise);
    calm.step(&held).wait(2);
    assert_eq!((noisy.game, noisy.cues), (calm.game, calm.cues));
}

#[test]
fn the_galaxy_is_three_screens_each_way_and_wraps() {
    let mut range = Range::with(&[]);
    range.game.ship.position = pixels(1919, 0);
    range.game.ship.speed = 4;
    assert_eq!(range.wait(2).game.ship.position, pixels(4, 0));
    assert_eq!(range.tap(Key::Up).wait(1).game.ship.position, pixels(4, 1075));
    assert_eq!(range.game.offset(pixels(1900, 10)), pixels(-24, 15));
}

#[test]
fn speed_runs_from_0_to_5() {
    let mut range = Range::with(&[]);
    [Key::Faster; 7].into_iter().chain([Key::Slower; 7]).for_each(|key| _ = range.tap(key));
    assert_eq!(range.cues, [1, 2, 3, 4, 5, 4, 3, 2, 1, 0].map(Cue::SpeedChanged));
}

#[test]
fn more_speed_goes_further_and_uses_more_power() {
    let flights = [0, 1, 2, 3, 4, 5].map(a_second_at);
    assert_eq!(flights, [(0, 0), (37, 1), (75, 2), (112, 4), (150, 7), (187, 11)]);
}

#[test]
fn with_no_power_the_ship_pivots_but_cannot_move() {
    let mut range = Range::with(&[]);
    range.game.ship.speed = Ship::MAX_SPEED;
    let stranded = range.wait(10 * SECOND).game.ship;
    assert_eq!((stranded.power, &range.cues[..]), (0, &[Cue::PowerLow, Cue::PowerOut][..]));
    let ship = range.tap(Key::Down).wait(SECOND).game.ship;
    assert_eq!((ship.position, ship.heading), (stranded.position, Heading::Down));

    range.add_enemy(0, 100);
    assert_ne!(range.shoot(Key::Fire).game.ship.position, stranded.position, "a kill frees it");
}

#[test]
fn flying_over_a_pod_rescues_its_cadet_for_power_and_no_points() {
    let mut range = Range::live(0);
    let pod = Pod { position: range.game.ship.position + pixels(0, -45), ..range.game.pods[0] };
    range.game.pods[0] = pod;
    assert_eq!(range.wait(10).game.tally.cadets, 0);
    let game = &range.wait(SECOND - 10).game;
    assert_eq!((game.tally.cadets, game.ship.power, game.score), (1, 100 - 1 + 25, 0));
    assert_ne!(game.pods[0].id, pod.id);
    assert!(!game.offset(game.pods[0].position).is_on_screen());
    assert!(matches!(range.cues[..], [Cue::Rescued(_)]));
}

#[test]
fn pods_drift() {
    let mut range = Range::live(0);
    let before = range.game.pods;
    for (old, new) in before.iter().zip(range.wait(SECOND).game.pods) {
        assert_eq!(old.position.offset_to(new.position).length() / PIXEL, 7);
    }
}
