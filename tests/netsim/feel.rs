//! Play over a long line feels like play over a short one.

use arcade_games::Setup;
use arcade_games::snake::Mode;

use crate::measure::team::TeamTally;
use crate::measure::{Tally, Trial, solo};
use crate::world::{Quality, ms, secs, snake, solo_games, team_games};

const TURNS: u32 = 1000;

fn ocean() -> Quality {
    Quality { jitter: ms(20), ..Quality::steady(200) }
}

fn stalling() -> Quality {
    Quality { round_trip: ms(300), stall: ms(500), stall_every: secs(3), ..ocean() }
}

fn assert_on_cell(tally: &Tally) {
    assert!(tally.per_turn(tally.on_cell) >= 0.999, "{} of {}", tally.on_cell, tally.turns);
}

#[test]
fn at_200_ms_a_key_shows_as_soon_as_at_0_and_turns_on_the_cell_that_showed() {
    let [near, far] = [Quality::steady(0), ocean()].map(|line| Trial::on(line, TURNS).play().all());
    assert!(Tally::mean(&far.key_to_picture).abs_diff(Tally::mean(&near.key_to_picture)) < ms(5));
    assert_on_cell(&far);
    assert_eq!(near.on_cell, near.turns);
    // The rest of its own tick, the lead, one round trip and a frame: no step with a key waits.
    assert!(far.opponent_turns.iter().all(|&time| time < ms(450)));
}

#[test]
fn eight_in_a_party_at_200_ms_turn_on_the_cell_that_showed() {
    assert_on_cell(&Trial { players: Some(8), ..Trial::on(ocean(), TURNS) }.play().all());
}

#[test]
fn a_computer_that_draws_slowly_turns_on_the_cell_too() {
    let slow = Trial { frame: secs(1) / 22, ..Trial::on(Quality::steady(200), TURNS) };
    assert_on_cell(&slow.play().all());
}

#[test]
fn grace_averts_most_of_the_deaths_that_stalls_cause() {
    for players in [None, Some(8)] {
        let [with, without] = [true, false].map(|grace| {
            let tally = Trial { players, grace, ..Trial::on(stalling(), 2 * TURNS) }.play().all();
            tally.per_turn(tally.line_deaths)
        });
        assert!(with * 4.0 < without, "{with} against {without} with {players:?}");
    }
}

#[test]
fn at_300_ms_with_stalls_a_solo_game_neither_stutters_nor_is_corrected() {
    for setup in solo_games() {
        let figures = solo(1, stalling(), setup, secs(60));
        assert_eq!((figures.stutters, figures.corrections), (0, 0));
    }
}

#[test]
fn stalls_that_no_netcode_can_hide_show_in_the_figures() {
    let duels = Trial::on(stalling(), 200).play().all();
    assert!(duels.per_turn(duels.on_cell) < 0.99);
    let setup = snake(Mode::Single);
    assert!(solo(1, Quality { stall: ms(2500), ..stalling() }, setup, secs(20)).stutters > 0);
}

fn four_on(line: Quality) -> Trial {
    Trial { players: Some(4), ..Trial::on(line, 0) }
}

#[test]
fn a_team_of_four_at_200_ms_has_its_inputs_on_their_ticks_and_is_not_pulled_back() {
    for setup in team_games() {
        let all = four_on(ocean()).play_as_team(&setup, secs(90), 1).all;
        assert!(all.on_tick_fraction() >= 0.999, "{} of {}", all.on_tick, all.inputs);
        assert_eq!((all.desyncs, &all.own[..]), (0, &[][..]));
        let tick = secs(1) / u32::from(setup.spec().unwrap().ticks_per_second);
        assert!(Tally::mean(&all.key_to_picture) < tick);
    }
}

fn assert_grace_forgives_line_hits(setup: &Setup) -> TeamTally {
    let lossy = four_on(Quality { round_trip: ms(100), loss: 0.02, ..ocean() });
    let with = lossy.play_as_team(setup, secs(300), 50).all;
    let without = Trial { grace: false, ..lossy }.play_as_team(setup, secs(300), 100).all;
    assert!(with.line_hits_fraction() <= 0.02, "{} of {}", with.line_hits, with.hits);
    assert!(without.line_hits_fraction() > 0.02 && without.on_tick_fraction() < 0.99);
    with
}

#[test]
fn with_lost_packets_a_ship_is_hit_only_by_what_its_screen_showed() {
    assert_grace_forgives_line_hits(&team_games()[0]);
}

#[test]
fn with_lost_packets_a_dreamer_is_hit_only_by_what_their_screen_showed() {
    let all = assert_grace_forgives_line_hits(&team_games()[1]);
    // The client guesses what will be forgiven, so few of those hits land on its screen first.
    assert!(all.undone_hits * 2 < all.strikes - all.hits, "{} were undone", all.undone_hits);
}

#[test]
fn the_round_trip_is_measured_and_a_stalled_line_is_called_bad() {
    let (mut world, [player]) = crate::players();
    let setup = snake(Mode::Single);
    crate::start_solo(&mut world, player, setup);
    let measured = world.session(player).round_trip().unwrap();
    assert!((ms(100)..ms(120)).contains(&measured), "{measured:?}");
    for (stall, is_bad) in [(secs(0), false), (secs(3), true)] {
        world.stall(player, stall, stall);
        world.run(ms(2500));
        let now = world.clock(player);
        assert_eq!(world.session(player).is_connection_bad(now), is_bad);
    }
}
