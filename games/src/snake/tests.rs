//! Snake's rules, shown on small boards.
//!
//! In a picture `A` and `B` are the heads, `+` is a grade, and a body cell is an arrow that points
//! to the next cell towards its head.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::{Cell, Dice, Direction, Input, Key, Luck, Outcome, SeatId, Simulation, Winner};

const ARROWS: [char; 4] = ['^', '>', 'v', '<'];

pub(super) fn board(picture: &str) -> Game {
    let rows: Vec<Vec<char>> = picture.split_whitespace().map(|r| r.chars().collect()).collect();
    let (width, height) = (rows[0].len() as u8, rows.len() as u8);
    let at = |cell: Cell| rows[cell.y as usize][cell.x as usize];
    let behind = |cell: Cell| {
        Direction::ALL.into_iter().find_map(|way| {
            let from = cell.step(way.opposite(), width, height)?;
            (at(from) == ARROWS[way as usize]).then_some((from, way))
        })
    };
    let heads =
        ['A', 'B'].into_iter().filter_map(|h| Cell::all(width, height).find(|&c| at(c) == h));
    let snakes: Vec<_> = heads
        .map(|head| Snake {
            body: std::iter::successors(Some(head), |&c| Some(behind(c)?.0)).collect(),
            heading: behind(head).unwrap().1,
            turns: vec![],
            score: 0,
            growth: 0,
            crashed: false,
        })
        .collect();
    let mode = if snakes.len() == 2 { Mode::Dual } else { Mode::Single };
    Game {
        setup: Setup { width, height, ..Setup::standard(mode) },
        steps: 0,
        snakes,
        grades: Cell::all(width, height).filter(|&c| at(c) == '+').collect(),
        outcome: None,
    }
}

/// Plays one step for each word: `^>v<` are player 1's keys, `wdsa` player 2's, `.` is none.
fn play(mut game: Game, steps: &str) -> Game {
    for word in steps.split_whitespace() {
        let keys: Vec<_> = (word.chars().filter_map(|c| "^>v<wdsa".find(c)))
            .map(|i| {
                Input::press([SeatId::FIRST, SeatId::SECOND][i / 4], Direction::ALL[i % 4].key())
            })
            .collect();
        game.advance(&keys, Luck::default(), &mut |_| {});
    }
    game
}

#[track_caller]
fn check(before: &str, steps: &str, after: &str) -> Game {
    let game = play(board(before), steps);
    let bodies = |game: &Game| game.snakes.iter().map(|s| s.body.clone()).collect::<Vec<_>>();
    assert_eq!(bodies(&game), bodies(&board(after)));
    game
}

fn outcome(before: &str, steps: &str) -> Option<Outcome> {
    play(board(before), steps).outcome
}

#[test]
fn a_snake_keeps_going_and_turns_with_the_keys() {
    check(">>A.. .....", ". v", "..>v. ...A.");
}

#[test]
fn a_head_on_a_grade_scores_one_and_grows_by_one() {
    let game = check(">>A+. .....", ".", ">>>A. .....");
    assert_eq!((game.record().score, game.grades.len()), (1, 1));
}

#[test]
fn a_snake_dies_on_every_edge() {
    for steps in [". .", "^ .", "v .", "v < . ."] {
        assert_eq!(outcome(".... >>A. ....", steps), Some(Outcome::Lost), "{steps}");
    }
}

#[test]
fn a_snake_dies_on_its_own_body() {
    assert_eq!(outcome(">>v. .A<.", "^"), Some(Outcome::Lost));
}

#[test]
fn the_cell_that_a_tail_leaves_is_free() {
    assert_eq!(check(".>v. .A<.", "^", ".Av. .^<.").outcome, None);
    assert_eq!(outcome(">>A.. ..>>B", "vw"), None);
}

#[test]
fn the_tail_of_a_growing_snake_is_not_free() {
    assert_eq!(outcome(">>A.+ ..>>B", "vw"), Some(Outcome::Won(Winner::Second)));
}

#[test]
fn quick_turns_queue_one_a_step_up_to_three() {
    check(">>A.. ..... ..... .....", "v<v> . . .", "..... .v... .v... .A...");
}

#[test]
fn a_reversal_is_ignored_judged_against_the_last_queued_turn() {
    check(">>A.. .....", "<", ".>>A. .....");
    check("..... >>A.. ..... .....", "v^ .", "..... ..v.. ..v.. ..A..");
}

#[test]
fn the_survivor_wins_whatever_the_lengths() {
    assert_eq!(outcome(">>>>>A >B....", "."), Some(Outcome::Won(Winner::Second)));
}

#[test]
fn a_snake_dies_on_the_others_body() {
    assert_eq!(outcome(">>A... >>>>B.", "v"), Some(Outcome::Won(Winner::Second)));
}

#[test]
fn deaths_on_the_same_step_are_a_draw() {
    let (meet, swap, apart) = (">>A+B<< .......", ">>AB<< ......", ".>>A B<<.");
    for picture in [meet, swap, apart] {
        assert_eq!(outcome(picture, "."), Some(Outcome::Draw), "{picture}");
    }
}

#[test]
fn a_survivor_moves_on_but_the_outcome_stays() {
    let game = check(">A... ...>B", ". . . .", "...>A ...>B");
    assert_eq!(game.outcome, Some(Outcome::Won(Winner::First)));
}

#[test]
fn a_full_board_wins() {
    assert_eq!(outcome(">>>v +A<<", "."), Some(Outcome::Won(Winner::First)));
}

#[test]
fn a_grade_appears_only_on_a_free_cell() {
    let mut dice = Dice::new(1);
    for _ in 0..50 {
        let mut game = board(">>>v .+A<");
        game.advance(&[], dice.luck(), &mut |_| {});
        assert_eq!(game.grades, [Cell::new(0, 1)]);
    }
}

#[test]
fn circling_in_a_duel_ends_soon_after_ninety_seconds() {
    let circling = play(board(">A.. .... ..B<"), &"vw <d ^s >a ".repeat(224));
    assert_eq!((circling.outcome, circling.snakes[0].body.len()), (None, 2));
    assert_eq!(play(circling, &"vw <d ^s >a ".repeat(5)).outcome, Some(Outcome::Draw));
}

#[test]
fn only_standard_single_play_is_ranked() {
    let board = |setup: Setup| Game::spec(&setup).unwrap().board.map(|board| board.id);
    let single = Setup::standard(Mode::Single);
    assert_eq!(board(single), Some("snake"));
    assert_eq!(board(Setup { speed: Speed::Slow, ..single }), None);
    assert_eq!(board(Setup { width: 80, ..single }), None);
    assert_eq!(board(Setup::standard(Mode::Dual)), None);
    assert_eq!(board(Setup::standard(Mode::Auto)), None);
}

#[test]
fn a_board_with_no_room_is_refused() {
    let error = Game::spec(&Setup { width: 3, ..Setup::standard(Mode::Single) }).unwrap_err();
    assert_eq!(error.to_string(), "A 3x20 board is too small: Snake needs at least 4x2.");
}

/// A duel whose players mostly avoid crashing, so that it lasts and grades get stolen.
fn wandering_duel(setup: Setup, seed: u64) -> (Luck, Vec<(Vec<Input>, Luck)>) {
    let mut dice = Dice::new(seed);
    let first = dice.luck();
    let mut game = Game::start(&setup, first);
    let mut ticks = vec![];
    while game.outcome.is_none() {
        let mut keys = vec![];
        for (snake, seat) in game.snakes.iter().zip([SeatId::FIRST, SeatId::SECOND]) {
            let open = Direction::ALL.into_iter().filter(|&way| {
                let to = snake.head().step(way, setup.width, setup.height);
                to.is_some_and(|to| game.snakes.iter().all(|s| !s.body.contains(&to)))
            });
            let way = open.min_by_key(|_| dice.roll(100));
            keys.extend(way.map(|way| Input::press(seat, way.key())));
        }
        let luck = dice.luck();
        game.advance(&keys, luck, &mut |_| {});
        ticks.push((keys, luck));
    }
    (first, ticks)
}

#[test]
fn a_snake_is_safe_unless_a_way_that_it_may_take_is_blocked_or_contested() {
    let safe = |picture: &str, keys: &[Key]| {
        let inputs: Vec<_> = keys.iter().map(|&key| Input::press(SeatId::FIRST, key)).collect();
        board(picture).is_safe(SeatId::FIRST, &inputs)
    };
    assert!(safe(">A..B< ......", &[Key::Down]));
    assert!(!safe(">A..B< ......", &[Key::Up]));
    assert!(!safe(">A.B<. ......", &[]));
}

fn duel_setups() -> impl Strategy<Value = Setup> {
    (4..12u8, 2..9u8).prop_map(|(width, height)| Setup {
        width,
        height,
        ..Setup::standard(Mode::Dual)
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_same_keys_and_luck_give_the_same_game(setup in duel_setups(), seed: u64) {
        let (first, ticks) = wandering_duel(setup, seed);
        let run = || {
            let (mut game, mut cues) = (Game::start(&setup, first), vec![]);
            ticks.iter().for_each(|(keys, luck)| game.advance(keys, *luck, &mut |cue| cues.push(cue)));
            (game, cues)
        };
        prop_assert!(run().0.outcome.is_some());
        prop_assert_eq!(run(), run());
    }

    #[test]
    fn swapping_the_seats_mirrors_the_game(setup in duel_setups(), seed: u64) {
        let (first, ticks) = wandering_duel(setup, seed);
        let turned = |c: &Cell| Cell::new(setup.width - 1 - c.x, setup.height - 1 - c.y);
        let (mut game, mut mirror) = (Game::start(&setup, first), Game::start(&setup, first));
        for (keys, luck) in ticks {
            let swapped: Vec<_> = keys.iter().map(|event| {
                let way = Direction::of_key(event.key).unwrap().opposite();
                Input::press(event.seat.opponent(), way.key())
            }).collect();
            game.advance(&keys, luck, &mut |_| {});
            mirror.advance(&swapped, luck, &mut |_| {});
            for (snake, twin) in game.snakes.iter().zip(mirror.snakes.iter().rev()) {
                prop_assert!(snake.body.iter().map(turned).eq(twin.body.iter().copied()));
                prop_assert_eq!(snake.score, twin.score);
            }
            prop_assert!(game.grades.iter().all(|g| mirror.grades.contains(&turned(g))));
        }
        let expected = match game.outcome {
            Some(Outcome::Won(Winner::First)) => Some(Outcome::Won(Winner::Second)),
Some(Outcome::Won(Winner::Second)) => Some(Outcome::Won(Winner::First)),
            other => other,
        };
        prop_assert_eq!(mirror.outcome, expected);
    }

    #[test]
    fn a_snake_that_is_called_safe_survives_whatever_the_other_does(setup in duel_setups(), seed: u64) {
        let (first, ticks) = wandering_duel(setup, seed);
        let (mut game, mut dice) = (Game::start(&setup, first), first.dice());
        for (keys, luck) in ticks {
            let mut press = |seat| Input::press(seat, Direction::ALL[dice.roll(4) as usize].key());
            let (mut next, own) = (game.clone(), [press(SeatId::FIRST), press(SeatId::FIRST)]);
            for own in [&own[..], &[], &own[..1]] {

                let is_safe = next.is_safe(SeatId::FIRST, own) && next.outcome.is_none();
                next.advance(&[own, &[press(SeatId::SECOND)]].concat(), luck, &mut |_| {});
                prop_assert!(!(is_safe && next.snakes[0].crashed));
            }
            game.advance(&keys, luck, &mut |_| {});
        }
    }

    #[test]
    fn any_keys_leave_the_game_sound(
        width in 4..=255u8,
        height in 2..=255u8,
        ticks in prop::collection::vec(prop::collection::vec((0..2usize, 0..10usize), 0..5), 0..40),
    ) {
        let setup = Setup { width, height, ..Setup::standard(Mode::Dual) };
        let mut game = Game::start(&setup, Luck::default());
        prop_assert_ne!(game.snakes[0].head().y, game.snakes[1].head().y);
        for tick in ticks {
            let keys: Vec<_> =
                tick.iter().map(|&(s, k)| Input::press([SeatId::FIRST, SeatId::SECOND][s], Key::ALL[k])).collect();
            game.advance(&keys, Luck::default(), &mut |_| {});
            prop_assert!(game.is_sound());
        }
    }
}
