//! Whole games of auto play under the real rules, and the law that its safety rests on.

use std::collections::BTreeSet;

use super::Autopilot;
use super::lanes::Lanes;
use super::route::Search;
use crate::snake::tests::board;
use crate::snake::{self, Mode, Setup};
use crate::{Agent, Cell, Dice, Game, Placings, SeatId};

/// Plays a new game to its end, or for `steps` at most.
fn play(pilot: &mut Autopilot, (width, height): (u8, u8), seed: u64, steps: u32) -> Game {
    let mut dice = Dice::new(seed);
    let setup = Setup { width, height, ..Setup::standard(Mode::Auto) };
    let game = crate::Setup::Snake(setup).start(dice.luck());
    play_on(pilot, game, &mut dice, steps)
}

fn play_on(pilot: &mut Autopilot, mut game: Game, dice: &mut Dice, steps: u32) -> Game {
    for _ in 0..steps {
        if game.placings().is_some() {
            break;
        }
        let keys = pilot.inputs(&game, SeatId::FIRST);
        game.advance(&keys, dice.luck(), &mut |_| {});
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
            assert_eq!(game.placings(), Some(Placings::solo(true)), "{size:?}, seed {seed}");
        }
    }
}

#[test]
fn it_fills_the_standard_board_by_short_routes() {
    // A fixed circuit takes about 160,000 steps.
    let game = play(&mut Autopilot::default(), (40, 20), 1, 40_000);
    assert_eq!((game.placings(), game.record().score), (Some(Placings::solo(true)), 797));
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

#[test]
fn it_plays_the_largest_board() {
    let game = play(&mut Autopilot::default(), (254, 254), 1, 3000);
    assert!(game.placings().is_none() && game.record().score >= 10, "{game:?}");
}

#[test]
fn asking_twice_changes_nothing() {
    let (mut pilot, mut dice) = (Autopilot::default(), Dice::new(1));
    let mut game = play(&mut pilot, (10, 10), 1, 0);
    for _ in 0..500 {
        assert_eq!(pilot.inputs(&game, SeatId::FIRST), pilot.inputs(&game, SeatId::FIRST));
        game = play_on(&mut pilot, game, &mut dice, 1);
    }
}

#[test]
fn it_takes_over_a_snake_that_has_not_kept_to_the_lanes() {
    let game = board("........ >>v..... ..>v.... ...>A... ......+. ........");
    let game = play_on(&mut Autopilot::default(), Game::Snake(game), &mut Dice::new(1), 48 * 48);
    assert_eq!(game.placings(), Some(Placings::solo(true)));
}

fn lanes(game: &snake::Game) -> Lanes {
    let snake = &game.snakes[0];
    Lanes::new(game.setup.width, game.setup.height, snake.head(), snake.heading)
}

#[test]
fn a_body_that_cuts_the_board_in_two_is_unlawful() {
    let lawful = |picture| {
        let game = board(picture);
        Search::new(&lanes(&game), &game.snakes[0], game.grades[0], Dice::new(0)).flaw == 0
    };
    assert!(lawful("+v.... .v.... .A.... ......"));
    assert!(!lawful("+v.... .v.... .v.... .A...."));
}

/// The guarantee itself: after every grade, the last resort leads to any free cell.
#[test]
fn every_route_leaves_a_safe_way_to_every_free_cell() {
    for (size, seed) in [(6, 2), (6, 4), (8, 6), (10, 10)].into_iter().zip(0..) {
        let (mut pilot, mut dice) = (Autopilot::default(), Dice::new(seed));
        let mut shown = play(&mut pilot, size, seed, 0);
        while shown.placings().is_none() {
            let Game::Snake(game) = shown.clone() else { unreachable!() };
            let (lanes, snake) = (lanes(&game), &game.snakes[0]);
            for goal in Cell::all(size.0, size.1).filter(|cell| !snake.body.contains(cell)) {
                let places = Search::new(&lanes, snake, goal, Dice::new(0)).sweep().unwrap();
                let cells: Vec<_> = places.into_iter().map(|place| lanes.cell(place)).collect();
                assert_eq!(cells.last(), Some(&goal));
                assert!(cells.windows(2).all(|pair| pair[0].distance(pair[1]) == 1));
                assert_eq!(BTreeSet::from_iter(&cells).len(), cells.len());
            }
            while shown.placings().is_none() && shown.record().score == i32::from(snake.score) {
                shown = play_on(&mut pilot, shown, &mut dice, 1);
            }
        }
        assert_eq!(shown.placings(), Some(Placings::solo(true)));
    }
}
