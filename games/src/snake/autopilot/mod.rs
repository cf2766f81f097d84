//! Auto play: a snake that fills the board and cannot die.

#[cfg(test)]
mod tests;

use super::{Game, Rival, Skill};
use crate::{Cell, Direction, KeyEvent, Pilot, Seat};

/// The player of [`Mode::Auto`](super::Mode::Auto). It fills any board whose sides are even, and
/// plays other boards as a [`Rival`] would.
#[derive(Clone, Debug)]
pub struct Autopilot {
    stand_in: Rival,
}

impl Default for Autopilot {
    fn default() -> Self {
        Self { stand_in: Rival::new(Skill::Hard, 0) }
    }
}

/// The way on from `cell` round a circuit of the whole board, which runs right along the row that
/// the snake starts on.
fn circuit(game: &Game, cell: Cell) -> Direction {
    let (width, height) = (game.setup.width, game.setup.height);
    let (y, down) = match height / 2 % 2 {
        0 => (cell.y, Direction::Down),
        _ => (height - 1 - cell.y, Direction::Up),
    };
    match (cell.x, y % 2) {
        (0, _) if y > 0 => down.opposite(),
        (x, 0) if x < width - 1 => Direction::Right,
        (x, 1) if x > 1 || y == height - 1 => Direction::Left,
        _ => down,
    }
}

impl Pilot for Autopilot {
    fn keys(&mut self, shown: &crate::Game, seat: Seat) -> Vec<KeyEvent> {
        #[allow(irrefutable_let_patterns)]
        let crate::Game::Snake(game) = shown else { return Vec::new() };
        let even = game.setup.width.is_multiple_of(2) && game.setup.height.is_multiple_of(2);
        let ([snake], true) = (&game.snakes[..], even) else {
            return self.stand_in.keys(shown, seat);
        };
        let way = circuit(game, snake.head());
        (way != snake.heading).then(|| KeyEvent::press(seat, way.key())).into_iter().collect()
    }
}
