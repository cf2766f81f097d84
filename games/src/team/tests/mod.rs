//! What holds in both co-op games, and the helpers that their own tests share.

mod balance;
mod soundness;

use super::{Manner, Phase, Picks, Presence, Team};
use crate::{Agent, Dice, Game, Input, Key, Luck, SeatId, Setup, company, fleet};

const FLEET: Setup = Setup::Fleet(fleet::Setup {});
const COMPANY: Setup = Setup::Company(company::Setup {});

pub(crate) fn seat(index: usize) -> SeatId {
    SeatId::new(index).unwrap()
}

/// The room's keys that bring the first `size` seats in.
pub(crate) fn arrivals(size: usize) -> Vec<Input> {
    SeatId::all().take(size).map(|seat| Input::press(seat, Key::Seat)).collect()
}

fn rate(setup: &Setup) -> u32 {
    setup.spec().unwrap().ticks_per_second.into()
}

/// Computer players for a team of `size`.
fn agents(setup: &Setup, manner: Manner, size: usize, seed: u64) -> Vec<Box<dyn Agent>> {
    let agent = |seat| -> Box<dyn Agent> {
        match setup {
            Setup::Fleet(_) => Box::new(fleet::Wingman::new(manner, seed * 8 + seat)),
            _ => Box::new(company::Companion::new(manner, seed * 8 + seat)),
        }
    };
    (0..size as u64).map(agent).collect()
}

fn keys_of(agents: &mut [Box<dyn Agent>], game: &Game) -> Vec<Input> {
    SeatId::all().zip(agents).flat_map(|(seat, agent)| agent.inputs(game, seat)).collect()
}

fn step(game: &mut Game, inputs: &[Input]) {
    game.advance(inputs, Luck([2; 4]), &mut |_| {});
}

fn started(setup: &Setup, size: usize) -> Game {
    let mut game = setup.start(Luck([1; 4]));
    step(&mut game, &arrivals(size));
    game
}

/// The wave or the floor.
fn stage(game: &Game) -> i64 {
    game.record().extras.values().map(|&number| i64::from(number)).sum()
}

fn is_picking(game: &Game) -> bool {
    match game {
        Game::Fleet(game) => matches!(game.phase, Phase::Picking(_)),
        Game::Company(game) => matches!(game.phase, Phase::Picking(_)),
        _ => false,
    }
}

/// Lets `agents` play until `is_done`, which must come before the run ends.
fn play_until(game: &mut Game, agents: &mut [Box<dyn Agent>], is_done: impl Fn(&Game) -> bool) {
    let mut dice = Dice::new(1);
    while !is_done(game) {
        assert_eq!(game.placings(), None);
        game.advance(&keys_of(agents, game), dice.luck(), &mut |_| {});
    }
}

fn team_of(size: usize) -> Team {
    let mut team = Team::new();
    team.read(&arrivals(size), 30);
    team.admit();
    team
}

#[test]
fn a_run_waits_for_its_first_players() {
    for setup in [FLEET, COMPANY] {
        let mut game = setup.start(Luck([1; 4]));
        step(&mut game, &Input::tap(seat(0), Key::Fire));
        assert_eq!(game, setup.start(Luck([1; 4])));
    }
}

#[test]
fn a_latecomer_joins_at_the_next_wave_or_floor() {
    for setup in [FLEET, COMPANY] {
        let mut game = started(&setup, 2);
        step(&mut game, &[Input::press(seat(5), Key::Seat)]);
        play_until(&mut game, &mut agents(&setup, Manner::Helper, 2, 1), |game| {
            let is_shown = game.bodies().iter().any(|it| it.0 == super::Body::Player(seat(5)));
            let is_placed = game.standings().unwrap().has(seat(5));
            assert_eq!([is_shown, is_placed], [stage(game) == 2; 2]);
            is_shown
        });
        assert_eq!(game.team().unwrap().member(seat(5)).presence, Presence::Playing);
    }
}

#[test]
fn a_run_ends_when_its_last_player_leaves_and_no_latecomer_inherits_it() {
    for (setup, between_stages) in
        [(FLEET, false), (FLEET, true), (COMPANY, false), (COMPANY, true)]
    {
        let mut game = started(&setup, 2);
        let is_time = |game: &Game| !between_stages || is_picking(game);
        play_until(&mut game, &mut agents(&setup, Manner::Helper, 2, 1), is_time);
        step(&mut game, &[Input::release(seat(0), Key::Seat), Input::press(seat(2), Key::Seat)]);
        assert_eq!(game.placings(), None);
        step(&mut game, &[Input::release(seat(1), Key::Seat)]);
        assert_eq!((game.placings().unwrap().ranking(), stage(&game)), (vec![seat(0), seat(1)], 1));
    }
}

#[test]
fn a_team_that_presses_nothing_loses_so_a_latecomer_does_not_wait_for_ever() {
    for (setup, size) in
        [(FLEET, 1), (FLEET, 2), (FLEET, 7), (COMPANY, 1), (COMPANY, 2), (COMPANY, 7)]
    {
        let (mut game, mut dice) = (started(&setup, size), Dice::new(1));
        step(&mut game, &[Input::press(seat(7), Key::Seat)]);
        for _ in 0..5 * 60 * rate(&setup) {
            game.advance(&[], dice.luck(), &mut |_| {});
        }
        assert!(game.placings().is_some(), "{setup:?} of {size}");
    }
}

#[test]
fn one_player_gets_far_beside_seven_who_press_nothing() {
    for setup in [FLEET, COMPANY] {
        let mut game = started(&setup, 8);
        play_until(&mut game, &mut agents(&setup, Manner::Helper, 1, 1), |game| stage(game) == 5);
    }
}

#[test]
fn a_player_is_away_after_fifteen_seconds_but_only_beside_one_who_is_not() {
    let mut team = team_of(2);
    (1..15 * 30).for_each(|_| team.tire(seat(0)));
    assert!(!team.is_away(seat(0)));
    team.tire(seat(0));
    team.read(&[Input::press(seat(0), Key::Wait)], 30);
    assert_eq!(team.present().collect::<Vec<_>>(), [seat(1)]);
    (0..15 * 30).for_each(|_| team.tire(seat(1)));
    assert_eq!(team.present().count(), 2);
    team.read(&[Input::press(seat(0), Key::Up)], 30);
    assert_eq!(team.present().collect::<Vec<_>>(), [seat(0)]);
}

#[test]
fn a_new_player_inherits_no_deeds_with_a_seat() {
    let mut team = team_of(2);
    team.count(seat(1), |deeds| &mut deeds.rescues);
    team.read(&[Input::release(seat(1), Key::Seat)], 30);
    assert_eq!(team.member(seat(1)).deeds.rescues, 1);
    team.read(&[Input::press(seat(1), Key::Seat)], 30);
    assert_eq!(team.member(seat(1)).deeds.rescues, 0);
}

#[test]
fn everybody_picks_at_once_and_keys_from_the_fight_pick_nothing() {
    let team = team_of(3);
    let mut picks = Picks::new(['a', 'b', 'c'], &team, 30);
    let keys = [(0, Key::Left), (0, Key::Left), (0, Key::Fire), (0, Key::Right), (1, Key::Right)];
    let keys = keys.into_iter().chain([(1, Key::Right), (1, Key::Fire), (2, Key::Fire)]);
    let keys: Vec<_> = keys.map(|(index, key)| Input::press(seat(index), key)).collect();
    (1..20).for_each(|_| assert_eq!(picks.advance(&keys, &team), None));
    let taken = picks.advance(&keys, &team);
    assert_eq!(taken, Some(vec![(seat(0), 'a'), (seat(1), 'c'), (seat(2), 'b')]));
}

#[test]
fn picks_wait_twelve_seconds_at_most_and_not_for_whoever_is_away_or_has_left() {
    let ticks = |change: fn(&mut Team)| {
        let mut team = team_of(2);
        let mut picks = Picks::new(['a', 'b', 'c'], &team, 30);
        change(&mut team);
        (1..1000).find(|_| picks.advance(&[Input::press(seat(0), Key::Fire)], &team).is_some())
    };
    assert_eq!(ticks(|_| {}), Some(12 * 30));
    assert_eq!(ticks(|team| team.members[1].attention = 0), Some(20));
    assert_eq!(ticks(|team| team.read(&[Input::release(seat(1), Key::Seat)], 30)), Some(20));
}

#[test]
fn helpers_earn_each_achievement_and_an_empty_seat_none() {
    for setup in [FLEET, COMPANY] {
        let mut earned = std::collections::BTreeSet::new();
        for seed in 0..3 {
            let agents = agents(&setup, Manner::Helper, 4, seed);
            let game = super::play_run(&setup, seed, agents, 3600 * rate(&setup), |_| {});
            (0..4)
                .for_each(|index| game.earned_by(seat(index), &mut |it| _ = earned.insert(it.id)));
            game.earned_by(seat(4), &mut |it| panic!("{it:?} takes no effort"));
        }
        let all = crate::achievements().filter(|it| it.id.starts_with(setup.rules().0));
        assert_eq!((earned.len(), &earned), (3, &all.map(|it| it.id).collect()));
    }
}
