//! Play over a long line feels like play over a short one.

use crate::measure::{matches, solo};
use crate::world::{FRAME, Quality, ms, secs, solo_games};

const TURNS: u32 = 1000;

fn ocean() -> Quality {
    Quality { jitter: ms(20), ..Quality::steady(200) }
}

#[test]
fn at_200_ms_a_key_shows_as_soon_as_at_0_and_turns_on_the_cell_that_showed() {
    let [near, far] =
        [Quality::steady(0), ocean()].map(|quality| matches(1, None, quality, FRAME, TURNS));
    assert!(far.mean_key_to_picture().abs_diff(near.mean_key_to_picture()) < ms(5));
    assert!(far.on_cell_fraction() >= 0.999, "{} of {}", far.on_cell, far.turns);
    assert_eq!(near.on_cell, near.turns);
}

#[test]
fn eight_in_a_party_at_200_ms_turn_on_the_cell_that_showed() {
    let party = matches(1, Some(8), ocean(), FRAME, TURNS);
    assert!(party.on_cell_fraction() >= 0.999, "{} of {}", party.on_cell, party.turns);
}

#[test]
fn a_computer_that_draws_slowly_turns_on_the_cell_too() {
    let slow = matches(1, None, Quality::steady(200), secs(1) / 22, TURNS);
    assert!(slow.on_cell_fraction() >= 0.999, "{} of {}", slow.on_cell, slow.turns);
}

#[test]
fn at_300_ms_with_stalls_a_solo_game_neither_stutters_nor_is_corrected() {
    let quality = Quality { stall: ms(500), stall_every: secs(3), ..ocean() };
    for setup in solo_games() {
        let figures = solo(1, Quality { round_trip: ms(300), ..quality }, setup, secs(60));
        assert_eq!((figures.stutters, figures.corrections), (0, 0));
    }
}

#[test]
fn stalls_that_no_netcode_can_hide_show_in_the_figures() {
    let stalling = |stall| Quality { stall, stall_every: secs(3), ..ocean() };
    assert!(matches(1, None, stalling(ms(500)), FRAME, 200).on_cell_fraction() < 0.99);
    let [setup, ..] = solo_games();
    assert!(solo(1, stalling(ms(2500)), setup, secs(20)).stutters > 0);
}

#[test]
fn the_round_trip_is_measured_and_a_stalled_line_is_called_bad() {
    let (mut world, [player]) = crate::players();
    let [setup, ..] = solo_games();
    crate::start_solo(&mut world, player, setup);
    let measured = world.session(player).round_trip().unwrap();
    assert!((ms(100)..ms(120)).contains(&measured), "{measured:?}");
    for (stall, is_bad) in [(secs(0), false), (secs(3), true)] {
        world.stall(player, stall, stall);
        world.run(ms(2500));
        let now = world.clock(player);
        assert_eq!(world.session(player).is_line_bad(now), is_bad);
    }
}
