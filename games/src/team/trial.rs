//! Scripted teams, which measure a co-op game's balance.

use crate::{Agent, Dice, Game, Input, Key, SeatId, Setup};

/// How a scripted player treats its team.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Manner {
    /// It looks after its friends.
    Helper,
    /// It is as quick as a helper, and plays as if it were alone.
    Loner,
    /// It means to help, but is slow and misses much.
    Newcomer,
}

/// Seats a player for each of `agents`, and plays to the end or for `ticks`. `watch` sees every state.
pub fn play_run(
    setup: &Setup,
    seed: u64,
    mut agents: Vec<Box<dyn Agent>>,
    ticks: u32,
    mut watch: impl FnMut(&Game),
) -> Game {
    let mut dice = Dice::new(seed);
    let mut game = setup.start(dice.luck());
    let seats = SeatId::all().take(agents.len());
    let mut inputs: Vec<_> = seats.clone().map(|seat| Input::press(seat, Key::Seat)).collect();
    for _ in 0..ticks {
        game.advance(&inputs, dice.luck(), &mut |_| {});
        watch(&game);
        if game.placings().is_some() {
            break;
        }
        inputs =
            seats.clone().zip(&mut agents).flat_map(|(seat, it)| it.inputs(&game, seat)).collect();
    }
    game
}
