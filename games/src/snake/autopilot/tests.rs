//! Whole games of auto play under the real rules.

use super::Autopilot;
use crate::snake::{Mode, Setup};
use crate::{Dice, Game, Outcome, Pilot, Seat};

const WON: Option<Outcome> = Some(Outcome::Won(Seat::First));

/// Plays a new game to its end, or for `steps` at most.
fn play(pilot: &mut Autopilot, (width, height): (u8, u8), seed: u64, steps: u32) -> Game {
    let mut dice = Dice::new(seed);
    let setup = Setup { width, height, ..Setup::standard(Mode::Auto) };
    let mut game = crate::Setup::Snake(setup).start(dice.luck());
    for _ in 0..steps {
        if game.outcome().is_some() {
            break;
        }
        let keys = pilot.keys(&game, Seat::First);
        game.step(&keys, dice.luck(), &mut |_| {});
    }
    game
}

/// Plays a new game, allowing a lap of the board for each grade.
fn finish(pilot: &mut Autopilot, size: (u8, u8), seed: u64) -> Game {
    play(pilot, size, seed, (u32::from(size.0) * u32::from(size.1)).pow(2))
}

#[test]
fn it_fills_every_small_board_with_even_sides() {
    for size in (2..=6).flat_map(|w| (1..=5).map(move |h| (2 * w, 2 * h))) {
        for seed in 0..20 {
            let game = finish(&mut Autopilot::default(), size, seed);
            assert_eq!(game.outcome(), WON, "{size:?}, seed {seed}");
        }
    }
}

#[test]
fn it_fills_the_standard_board() {
    let game = finish(&mut Autopilot::default(), (40, 20), 1);
    assert_eq!((game.outcome(), game.record().score), (WON, 797));
}

#[test]
fn after_a_restart_it_plays_as_a_new_pilot_would() {
    let mut pilot = Autopilot::default();
    for seed in 0..40 {
        play(&mut pilot, (8, 6 + seed as u8 % 2 * 2), seed + 100, seed as u32 / 2 * 3);
        let fresh = finish(&mut Autopilot::default(), (8, 6), seed);
        assert_eq!(finish(&mut pilot, (8, 6), seed), fresh, "seed {seed}");
    }
}

#[test]
fn it_steals_grades_on_a_board_with_an_odd_side() {
    for size in [(9, 9), (10, 7), (7, 10), (255, 3)] {
        let game = play(&mut Autopilot::default(), size, 1, 3000);
        assert!(game.record().score >= 10, "{size:?}: {game:?}");
    }
}
