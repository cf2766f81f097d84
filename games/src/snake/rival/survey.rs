//! How soon a snake can get to each cell, given that tails move on.

use crate::snake::{Game, Snake};
use crate::{Cell, Direction};

/// More steps than any way takes.
const NEVER: u32 = 1 << 17;

/// The board as a list of rows inside a border, so that a search needs no test for the edge.
pub(super) struct Survey {
    width: u8,
    height: u8,
    /// The first step on which each cell can be entered.
    opens: Vec<u32>,
}

/// Where one snake can get to.
pub(super) struct Reach {
    width: u8,
    steps: Vec<u32>,
    /// How many cells are within reach.
    pub(super) room: usize,
}

fn stride(width: u8) -> usize {
    usize::from(width) + 2
}

fn place(cell: Cell, width: u8) -> usize {
    (usize::from(cell.y) + 1) * stride(width) + usize::from(cell.x) + 1
}

impl Survey {
    pub(super) fn new(game: &Game) -> Self {
        let (width, height) = (game.setup.width, game.setup.height);
        let mut opens = vec![NEVER; stride(width) * (usize::from(height) + 2)];
        for y in 0..height {
            opens[place(Cell::new(0, y), width)..][..width.into()].fill(0);
        }
        let overtime = game.steps_until_growth().is_some_and(|steps| steps <= 1);
        for snake in &game.snakes {
            let may_steal = game.grades.iter().any(|grade| grade.distance(snake.head()) == 1);
            let delay = u32::from(snake.growth) + u32::from(overtime || may_steal);
            for (steps, &cell) in (1 + delay..).zip(snake.body.iter().rev()) {
                opens[place(cell, width)] = steps;
            }
        }
        Self { width, height, opens }
    }

    /// Takes `cell` for empty.
    pub(super) fn overlook(&mut self, cell: Cell) {
        self.opens[place(cell, self.width)] = 0;
    }

    /// The moves of `snake` that hit no edge and no body.
    pub(super) fn moves(&self, snake: &Snake) -> impl Iterator<Item = (Direction, Cell)> {
        (snake.heading.onward().into_iter())
            .filter_map(|way| Some((way, snake.head().step(way, self.width, self.height)?)))
            .filter(|&(_, to)| self.opens[place(to, self.width)] <= 1)
    }

    /// The reach of a snake whose next step is to one of `firsts`.
    pub(super) fn reach(&self, firsts: impl IntoIterator<Item = Cell>) -> Reach {
        let stride = stride(self.width);
        let mut steps = vec![NEVER; self.opens.len()];
        let mut queue = Vec::with_capacity(self.opens.len());
        queue.extend(firsts.into_iter().map(|cell| place(cell, self.width)));
        queue.iter().for_each(|&first| steps[first] = 1);
        let mut room = 0;
        while let Some(&from) = queue.get(room) {
            room += 1;
            let step = steps[from] + 1;
            for to in [from - stride, from - 1, from + 1, from + stride] {
                if steps[to] == NEVER && self.opens[to] <= step {
                    steps[to] = step;
                    queue.push(to);
                }
            }
        }
        Reach { width: self.width, steps, room }
    }
}

impl Reach {
    /// The steps to `cell`, or a huge number if it is out of reach.
    pub(super) fn steps_to(&self, cell: Cell) -> u32 {
        self.steps[place(cell, self.width)]
    }

    /// How many cells this snake gets to before the other.
    pub(super) fn cells_ahead_of(&self, other: &Self) -> usize {
        self.steps.iter().zip(&other.steps).filter(|(mine, theirs)| mine < theirs).count()
    }
}
