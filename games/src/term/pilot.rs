//! A computer player for TERM, which shows that each level can be passed and measures its medals.

use super::{End, Game};
use crate::grid::Distances;
use crate::{Agent, Cell, Direction, Input, Luck, SeatId, Simulation};

/// Steps that a way must be safe for.
const FORESIGHT: u8 = 5;
/// Steps that it keeps in hand on its way to the door.
const MARGIN: u16 = 40;

/// It takes the shortest safe way to each A+ and prize, and never boosts or dares on purpose.
#[derive(Clone, Copy, Debug, Default)]
pub struct Truant;

fn after(game: &Game, way: Direction) -> Game {
    let mut game = game.clone();
    game.advance(&[Input::press(SeatId::FIRST, way.key())], Luck::default(), &mut |_| {});
    game
}

fn can_last(game: &Game, steps: u8) -> bool {
    match game.end {
        Some(end) => matches!(end, End::Passed | End::Late),
        None if steps == 0 => true,
        None => {
            game.snake.heading.onward().iter().any(|&way| can_last(&after(game, way), steps - 1))
        }
    }
}

/// The steps from `start` to each cell, around the snake and around `shunned`.
fn distances(game: &Game, start: Cell, shunned: Option<Cell>) -> Distances {
    let plan = game.level().plan();
    let mut is_free = vec![true; plan.cells().count()];
    game.snake.body.iter().chain(&shunned).for_each(|cell| is_free[cell.index(plan.width)] = false);
    let next = |cell, way| plan.next(cell, way).filter(|to| is_free[to.index(plan.width)]);
    Distances::from(start, (plan.width, plan.height), next)
}

fn goal(game: &Game) -> Option<Cell> {
    let near = distances(game, game.snake.head(), None);
    let is_due = |&door: &Cell| door.distance(game.snake.head()) + MARGIN >= game.steps_left();
    let extra = game.extra.filter(|it| near.to(it.cell).is_some_and(|far| far < it.left.into()));
    game.open_door().filter(is_due).or(extra.map(|extra| extra.cell)).or(game.grade)
}

impl Agent for Truant {
    fn inputs(&mut self, game: &crate::Game, seat: SeatId) -> Vec<Input> {
        let crate::Game::Term(game) = game else { return Vec::new() };
        let goal = goal(game);
        let shunned = game.open_door().filter(|&door| Some(door) != goal);
        let cost = |&way: &Direction| {
            let next = after(game, way);
            let near = distances(&next, next.snake.head(), shunned);
            let is_cramped = next.end.is_none() && near.count() < next.snake.body.len();
            let steps = goal.and_then(|goal| near.to(goal)).unwrap_or(u16::MAX);
            (!can_last(&next, FORESIGHT), is_cramped, Some(next.snake.head()) == shunned, steps)
        };
        let way = game.snake.heading.onward().into_iter().min_by_key(cost);
        let way = way.filter(|&way| way != game.snake.heading || game.steps == 0);
        way.map(|way| Input::press(seat, way.key())).into_iter().collect()
    }
}
