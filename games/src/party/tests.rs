use super::*;
use crate::{Dice, Input, Key, Luck, SeatId, Simulation};

/// The places of a party in which each of `turns` is a step, a seat and its key.
fn places(seats: u8, turns: &[(u32, usize, Key)]) -> Vec<u8> {
    let mut game = Game::start(&Setup { seats }, Luck::default());
    while game.placings().is_none() {
        let due = turns.iter().filter(|turn| turn.0 == game.steps + 1);
        let inputs: Vec<_> =
            due.map(|&(_, seat, key)| Input::press(SeatId::new(seat).unwrap(), key)).collect();
        game.advance(&inputs, Luck::default(), &mut |_| {});
    }
    SeatId::all().take(seats.into()).map(|seat| game.placings().unwrap().of(seat)).collect()
}

#[test]
fn snakes_that_nobody_steers_reach_the_walls_together() {
    assert_eq!(places(8, &[]), [1; 8]);
}

#[test]
fn a_snake_is_placed_by_when_it_crashed() {
    assert_eq!(places(8, &[(1, 0, Key::Up), (3, 7, Key::Down)]), [8, 1, 1, 1, 1, 1, 1, 7]);
}

#[test]
fn heads_that_meet_both_crash() {
    // Seats 0 and 2 start on rows 5 and 15, and meet on row 10.
    assert_eq!(places(3, &[(1, 0, Key::Down), (1, 2, Key::Up)]), [2, 1, 2]);
}

#[test]
fn any_keys_keep_a_party_sound_and_its_result_fixed() {
    let mut dice = Dice::new(1);
    for seats in (2..=8).cycle().take(200) {
        let mut game = Game::start(&Setup { seats }, Luck::default());
        for _ in 0..100 {
            let (before, input) = (game.placings(), Input::from_byte(dice.roll(256) as u8));
            game.advance(input.as_slice(), Luck::default(), &mut |_| {});
            assert!(game.is_sound() && (before.is_none() || before == game.placings()), "{game:?}");
        }
    }
}
