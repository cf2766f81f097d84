//! Telling quickly that a snake cannot crash in the next step.

use super::Game;
use crate::{Cell, Direction, Input, SeatId};

/// See [`Simulation::is_safe`](crate::Simulation::is_safe).
pub(super) fn is_safe(game: &Game, seat: SeatId, inputs: &[Input]) -> bool {
    let Some(own) = game.snakes.get(seat.index()) else { return false };
    let is_free = |cell: Cell| {
        game.snakes.iter().enumerate().all(|(index, snake)| {
            let is_contested = index != seat.index() && snake.head().distance(cell) == 1;
            !is_contested && !snake.body.contains(&cell)
        })
    };
    let pressed = inputs.iter().filter_map(|input| Direction::of_key(input.key));
    let mut ways = pressed.chain(own.turns.first().copied()).chain([own.heading]);
    ways.all(|way| own.head().step(way, game.setup.width, game.setup.height).is_some_and(is_free))
}
