//! The line along which a snake's body lies, part of the way through a tick.

use std::collections::VecDeque;

use arcade_games::party::Plan;
use arcade_games::{Cell, Direction};

use super::board::Board;
use crate::draw::Point;

/// The most cells that a head moves in a tick.
const STRIDE: usize = 2;

/// Places on it are counted in cells from the head's newest cell.
pub(super) struct Trail {
    board: Board,
    plan: Option<&'static Plan>,
    /// The body, and then the cells that its tail is leaving.
    cells: Vec<Cell>,
    pub(super) head: f32,
    pub(super) tail: f32,
}

impl Trail {
    /// `progress` of the way from the body `before` to `body`.
    pub(super) fn new(
        board: Board,
        plan: Option<&'static Plan>,
        before: &VecDeque<Cell>,
        body: &VecDeque<Cell>,
        progress: f32,
    ) -> Self {
        let moved = body.iter().take(STRIDE + 1).position(|cell| Some(cell) == before.front());
        let left =
            moved.map_or(0, |moved| (before.len() + moved).saturating_sub(body.len()).min(moved));
        let cells =
            body.iter().chain(before.range(before.len().saturating_sub(left)..)).copied().collect();
        let behind = |cells: usize| cells as f32 * (1.0 - progress);
        let (head, tail) = (behind(moved.unwrap_or(0)), (body.len() - 1) as f32 + behind(left));
        Self { board, plan, cells, head, tail }
    }

    /// The two halves of the way from cell `index` to the next. They meet, unless a vent parts them.
    fn link(&self, index: usize) -> [(Point, Point); 2] {
        let cell = |index: usize| self.cells[index.min(self.cells.len() - 1)];
        let (from, to) = (cell(index), cell(index + 1));
        let [a, b] = [from, to].map(|cell| self.board.point(cell));
        if from.distance(to) == 1 {
            let middle = (a + b) * 0.5;
            return [(a, middle), (middle, b)];
        }
        let vents = self.plan.and_then(|plan| {
            let way = Direction::ALL.into_iter().find(|&way| plan.next(from, way) == Some(to))?;
            let vent = from.step(way, plan.width, plan.height)?;
            Some([vent, plan.opposite(vent)].map(|cell| self.board.point(cell)))
        });
        let [entry, exit] = vents.unwrap_or([a, b]);
        [(a, entry), (exit, b)]
    }

    /// The part between two places of the half numbered `half`, counted from the head.
    fn piece(&self, half: usize, from: f32, to: f32) -> [(i32, i32); 2] {
        let (a, b) = self.link(half / 2)[half % 2];
        [from, to].map(|place| a.lerp(b, (2.0 * place - half as f32).clamp(0.0, 1.0)).pixel())
    }

    pub(super) fn at(&self, place: f32) -> (i32, i32) {
        self.piece((2.0 * place) as usize, place, place)[0]
    }

    /// The ends of each straight stretch between two places.
    pub(super) fn stretches(&self, from: f32, to: f32) -> Vec<[(i32, i32); 2]> {
        let mut stretches: Vec<[(i32, i32); 2]> = Vec::new();
        for half in (2.0 * from) as usize..(2.0 * to).ceil() as usize {
            let [start, end] = self.piece(half, from, to);
            match stretches.last_mut() {
                Some([a, b]) if *b == start && (a.0 == end.0 || a.1 == end.1) => *b = end,
                _ => stretches.push([start, end]),
            }
        }
        stretches
    }
}
