//! Scripted teams: helping pays, every run ends, and nobody is down for long.

use super::*;
use crate::team::play_run;

fn is_down(game: &Game, seat: SeatId) -> bool {
    match game {
        Game::Fleet(game) => game.pilot(seat).is_some_and(fleet::Pilot::is_pod),
        Game::Company(game) => game.dreamer(seat).is_some_and(|it| it.fall.is_some()),
        _ => false,
    }
}

/// Plays a run to its end, and gives its score and its seconds.
fn run(setup: &Setup, manner: Manner, size: usize, seed: u64) -> (u32, u32) {
    let (agents, rate, mut down) = (agents(setup, manner, size, seed), rate(setup), vec![0; size]);
    let game = play_run(setup, seed, agents, 20 * 60 * rate, |game| {
        for (seat, ticks) in SeatId::all().zip(&mut down) {
            *ticks = if is_down(game, seat) { *ticks + 1 } else { 0 };
            assert!(*ticks <= 30 * rate, "{size} {manner:?} on {seed}");
        }
    });
    assert!(game.placings().is_some() && game.is_sound(), "{size} {manner:?} on {seed}");
    (game.record().score as u32, game.record().time_ms / 1000)
}

fn check(setup: &Setup, size: usize, seeds: u64) {
    let runs = |manner| (0..seeds).map(move |seed| run(setup, manner, size, seed));
    let [helpers, loners] =
        [Manner::Helper, Manner::Loner].map(|manner| runs(manner).map(|it| it.0).sum::<u32>());
    assert!(loners > 0 && helpers >= 2 * loners, "teams of {size}: {helpers} against {loners}");
    let mut seconds: Vec<u32> = runs(Manner::Newcomer).map(|it| it.1).collect();
    seconds.sort_unstable();
    assert!((180..=360).contains(&seconds[seconds.len() / 2]), "teams of {size}: {seconds:?}");
}

#[test]
fn a_few_fleets_of_three_are_in_balance() {
    check(&FLEET, 3, 8);
}

#[test]
fn a_few_companies_of_three_are_in_balance() {
    check(&COMPANY, 3, 8);
}

#[test]
#[ignore = "slow"]
fn a_hundred_fleets_of_two_three_and_four_are_in_balance() {
    (2..=4).for_each(|size| check(&FLEET, size, 100));
}

#[test]
#[ignore = "slow"]
fn a_hundred_fleets_of_eight_are_in_balance() {
    check(&FLEET, 8, 100);
}

#[test]
#[ignore = "slow"]
fn a_hundred_companies_of_two_are_in_balance() {
    check(&COMPANY, 2, 100);
}

#[test]
#[ignore = "slow"]
fn a_hundred_companies_of_three_are_in_balance() {
    check(&COMPANY, 3, 100);
}

#[test]
#[ignore = "slow"]
fn a_hundred_companies_of_four_are_in_balance() {
    check(&COMPANY, 4, 100);
}

#[test]
#[ignore = "slow"]
fn fifty_companies_of_eight_are_in_balance() {
    check(&COMPANY, 8, 50);
}
