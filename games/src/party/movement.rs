//! One move of the snakes. All move at once, so no seat is favoured.

use super::{Cause, Crash, Cue, Game, Item, Snake};
use crate::{Cell, SeatId};

/// One snake's move.
#[derive(Clone, Copy)]
struct Move {
    seat: SeatId,
    from: Cell,
    to: Cell,
    tail_stays: bool,
}

impl Game {
    /// Moves each living snake that `moves` picks by one cell, or crashes it.
    pub(super) fn move_snakes(
        &mut self,
        moves: impl Fn(SeatId, &Snake) -> bool,
        cue: &mut dyn FnMut(Cue),
    ) {
        let (plan, mut planned) = (self.map.plan(), Vec::new());
        for seat in SeatId::all() {
            let Some(snake) = self.living_mut(seat).filter(|snake| moves(seat, snake)) else {
                continue;
            };
            snake.turn();
            let (from, way, tail_stays) = (snake.head(), snake.heading, snake.growth > 0);
            let (has_torch, ahead) = (snake.torch > 0, from.step(way, plan.width, plan.height));
            match plan.next(from, way) {
                Some(to) if !has_torch && self.is_dark(to, 0) => self.crash(seat, Cause::Dark),
                Some(to) => planned.push(Move { seat, from, to, tail_stays }),
                None => self.crash(seat, ahead.map_or(Cause::Wall, |_| Cause::Furniture)),
            }
        }
        let hits: Vec<_> = planned.iter().map(|own| self.hit(own, &planned)).collect();
        let mut arrived = Vec::new();
        for (step, hit) in planned.into_iter().zip(hits) {
            match (hit, self.living_mut(step.seat)) {
                (Some(cause), _) => self.crash(step.seat, cause),
                (None, Some(snake)) => {
                    snake.move_to(step.to);
                    if step.from.distance(step.to) > 1 {
                        cue(Cue::Vented(step.seat, step.to));
                    }
                    arrived.push(step);
                }
                (None, None) => {}
            }
        }
        self.take_pickups(&arrived, cue);
    }

    /// The snake that `own` runs into. The cell that a tail leaves on this move is free.
    fn hit(&self, own: &Move, planned: &[Move]) -> Option<Cause> {
        self.snake(own.seat).filter(|snake| !snake.passes_snakes())?;
        let meets = |other: &&Move| {
            other.seat != own.seat
                && (other.to == own.to || (other.to, other.from) == (own.from, own.to))
        };
        let covers = |&(seat, snake): &(SeatId, &Snake)| {
            let tail_leaves = planned.iter().any(|step| step.seat == seat && !step.tail_stays);
            snake.covers(own.to, tail_leaves)
        };
        (planned.iter().find(meets).map(|other| Cause::HeadOn(other.seat)))
            .or_else(|| self.snakes().find(covers).map(|(seat, _)| Cause::Body(seat)))
    }

    /// Once the round is decided, a snake that is blocked only stands.
    pub(super) fn crash(&mut self, seat: SeatId, cause: Cause) {
        let (step, counts) = (self.steps, self.ended.is_none());
        if let Some(snake) = self.living_mut(seat).filter(|_| counts) {
            snake.crash = Some(Crash { cause, step });
        }
    }

    /// Two heads can reach one item, if both pass through snakes. Then both get it.
    fn take_pickups(&mut self, arrived: &[Move], cue: &mut dyn FnMut(Cue)) {
        for &Move { seat, to, .. } in arrived {
            let Some(&pickup) = self.pickups.iter().find(|pickup| pickup.cell == to) else {
                continue;
            };
            for other in SeatId::all() {
                match self.living_mut(other) {
                    Some(snake) if other == seat => snake.take(pickup.item),
                    Some(snake) if pickup.item == Item::Bell => snake.hear_bell(),
                    _ => {}
                }
            }
            cue(Cue::Took(seat, pickup));
        }
        self.pickups.retain(|pickup| arrived.iter().all(|step| step.to != pickup.cell));
    }
}
