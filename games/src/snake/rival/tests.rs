//! The rival's habits on small boards, and its results in whole duels.

use super::*;
use crate::snake::tests::board;
use crate::snake::{Mode, Setup};
use crate::{Key, Outcome, Simulation, Winner};

const SKILLS: [Skill; 2] = [Skill::Easy, Skill::Hard];

fn keys(skill: Skill, seed: u64, game: &Game) -> Vec<Key> {
    let events = Rival::new(skill, seed).inputs(&crate::Game::Snake(game.clone()), SeatId::FIRST);
    events.iter().map(|event| event.key).collect()
}

/// For how many of 100 seeds the first seat presses just `expected`.
fn percent(skill: Skill, game: &Game, expected: &[Key]) -> usize {
    (0..100).filter(|&seed| keys(skill, seed, game) == expected).count()
}

/// A whole duel, in which both rivals have the same seed.
fn duel(skills: [Skill; 2], seed: u64) -> Game {
    let mut dice = Dice::new(seed + 1000);
    let mut rivals = skills.map(|skill| Rival::new(skill, seed));
    let mut game = Game::start(&Setup::standard(Mode::Dual), dice.luck());
    while game.outcome.is_none() {
        let shown = crate::Game::Snake(game.clone());
        let keys = [SeatId::FIRST, SeatId::SECOND]
            .map(|seat| rivals[seat.index()].inputs(&shown, seat))
            .concat();
        game.advance(&keys, dice.luck(), &mut |_| {});
    }
    game
}

fn count(games: &[Game], outcome: Outcome) -> usize {
    games.iter().filter(|game| game.outcome == Some(outcome)).count()
}

#[test]
fn it_turns_towards_a_grade() {
    let game = board("....... ..+.... ....... >>A.... ....... ....... .......");
    for skill in SKILLS {
        assert!(percent(skill, &game, &[Key::Up]) > 60, "{skill:?}");
    }
}

#[test]
fn it_leaves_a_grade_in_a_pocket() {
    let game = board(
        "..........
         >>>>>>>>>v
         .......v<<
         .......A+.",
    );
    for skill in SKILLS {
        assert_eq!(percent(skill, &game, &[Key::Left]), 100, "{skill:?}");
    }
}

#[test]
fn only_hard_sees_through_a_larger_pocket() {
    let game = board(
        "..............
         >>>>>>>>>>>>>v
         ..........v<<<
         ..........v...
         ..........A.+.",
    );
    assert_eq!(percent(Skill::Hard, &game, &[Key::Left]), 100);
    assert_eq!(percent(Skill::Easy, &game, &[Key::Right]), 100);
}

#[test]
fn it_does_not_read_the_opponents_queued_turns() {
    let game = board("........ >>A..... ....B<<. ...+.... ........");
    let mut peeked = game.clone();
    peeked.snakes[1].steer(Direction::Up);
    for seed in 0..50 {
        assert_eq!(keys(Skill::Hard, seed, &game), keys(Skill::Hard, seed, &peeked));
    }
}

#[test]
fn it_waits_while_a_turn_of_its_own_is_queued() {
    let mut game = board("..>>A ..... .....");
    assert_eq!(percent(Skill::Hard, &game, &[Key::Down]), 100);
    game.snakes[0].steer(Direction::Down);
    assert_eq!(percent(Skill::Hard, &game, &[]), 100);
}

#[test]
fn it_steers_on_past_a_guessed_win_but_not_past_its_own_crash() {
    let mut game = board("..>>A ..... B<<..");
    (game.snakes[1].crashed, game.outcome) = (true, Some(Outcome::Won(Winner::First)));
    assert_eq!(percent(Skill::Easy, &game, &[Key::Down]), 100);
    game.snakes[0].crashed = true;
    assert_eq!(percent(Skill::Easy, &game, &[]), 100);
}

#[test]
fn hard_usually_beats_easy_and_each_can_lose() {
    for (seat, sides) in [
        (SeatId::FIRST, [Winner::First, Winner::Second]),
        (SeatId::SECOND, [Winner::Second, Winner::First]),
    ] {
        let skills = [SeatId::FIRST, SeatId::SECOND]
            .map(|it| if it == seat { Skill::Hard } else { Skill::Easy });
        let games: Vec<_> = (0..25).map(|seed| duel(skills, seed)).collect();
        let wins = sides.map(|it| count(&games, Outcome::Won(it)));
        assert!(wins[0] >= 18 && wins[1] >= 1, "Hard as {seat:?}: {wins:?}");
    }
}

#[test]
fn equal_rivals_steal_grades_and_seldom_draw() {
    for skill in SKILLS {
        let games: Vec<_> = (0..10).map(|seed| duel([skill; 2], seed)).collect();
        assert!(count(&games, Outcome::Draw) <= 2, "{skill:?}");
        for seat in [SeatId::FIRST, SeatId::SECOND] {
            let stolen: u16 = games.iter().map(|game| game.snakes[seat.index()].score).sum();
            assert!(stolen >= 200, "{skill:?} stole {stolen} as {seat:?}");
        }
    }
}
