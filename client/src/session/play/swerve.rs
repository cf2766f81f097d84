//! The guess of a duel's opponent: they go straight on, unless that loses the duel.
//!
//! A duel waits for a late turn, which then lands on the very cell where it was guessed. A party
//! plays on meanwhile, so there the guess would cause more corrections than it saves.

use arcade_games::{Direction, Game, Input, Luck, SeatId};

/// How far a way out is followed, to find the one with more room.
const LOOK_AHEAD_STEPS: usize = 8;

/// The turn that saves `opponent` from losing in the next step. A crash of both is left to show,
/// since the server waits for a client that it expects to see its own.
pub(super) fn swerve(game: &Game, own: &[Input], luck: Luck, opponent: SeatId) -> Option<Input> {
    let after = |game: &Game, inputs: &[Input]| {
        let mut next = game.clone();
        next.advance(inputs, luck, &mut |_| {});
        next
    };
    if game.placings().is_some() || after(game, own).placings()?.winner()? == opponent {
        return None;
    }
    let room = |turn: Input| {
        let turned = after(game, &[own, &[turn]].concat());
        let states = std::iter::successors(Some(turned), |game| Some(after(game, &[])));
        states.take(LOOK_AHEAD_STEPS).take_while(|game| game.is_alive(opponent)).count()
    };
    let turns = Direction::ALL.into_iter().map(|way| Input::press(opponent, way.key()));
    let (steps, turn) = turns.map(|turn| (room(turn), turn)).max_by_key(|&(steps, _)| steps)?;
    (steps > 0).then_some(turn)
}

#[cfg(test)]
mod tests {
    use arcade_games::{Cell, Key, Setup, snake};

    use super::*;

    /// The guess for the second of two snakes, each of three cells in a row behind its head.
    fn guess(heads: [(u8, u8, Direction); 2]) -> Option<Key> {
        let setup = snake::Setup::standard(snake::Mode::Dual);
        let Game::Snake(mut game) = Setup::Snake(setup).start(Luck::default()) else { panic!() };
        for (snake, (x, y, way)) in game.snakes.iter_mut().zip(heads) {
            let behind = |cell: &Cell| cell.step(way.opposite(), setup.width, setup.height);
            snake.body = std::iter::successors(Some(Cell::new(x, y)), behind).take(3).collect();
            snake.heading = way;
        }
        swerve(&Game::Snake(game), &[], Luck::default(), SeatId::new(1)?).map(|turn| turn.key)
    }

    #[test]
    fn an_opponent_at_a_wall_turns_to_the_side_with_more_room() {
        let own = (10, 10, Direction::Right);
        assert_eq!(guess([own, (0, 2, Direction::Left)]), Some(Key::Down));
        assert_eq!(guess([own, (0, 15, Direction::Left)]), Some(Key::Up));
        assert_eq!(guess([own, (1, 2, Direction::Left)]), None);
    }

    #[test]
    fn the_players_own_crash_is_never_guessed_away() {
        assert_eq!(guess([(10, 10, Direction::Right), (12, 10, Direction::Left)]), None);
        assert_eq!(guess([(0, 10, Direction::Left), (12, 10, Direction::Left)]), None);
    }
}
