//! Where the snake has been, and the law that keeps it alive.
//!
//! The law: *come back to a hub only by the lane opposite the one that you left it by.* A body
//! that keeps it joins blocks without a loop, and posts without a loop. Those links extend to a
//! spanning tree of the blocks, and the way round that tree is a circuit of the whole board with
//! the body on it. So a lawful body always has a lawful move to a free cell, until none is left.

use super::lanes::{Lane, Lanes, Place};

/// A count of steps, in which the tail's cell was entered at 1. So 0 is "before the body began".
pub(super) type Time = u32;

/// A walk along the lanes: the body from tail to head, and then the moves being tried.
pub(super) struct Trail<'a> {
    lanes: &'a Lanes,
    pub(super) places: Vec<Place>,
    /// When the walk was last on each cell.
    entered: Vec<Time>,
    /// When the walk was last at each hub.
    visited: Vec<Time>,
}

/// What [`Trail::retreat`] needs to undo a move.
pub(super) struct Undo(Time, [Time; 2]);

impl<'a> Trail<'a> {
    pub(super) fn new(lanes: &'a Lanes) -> Self {
        let (entered, visited) = (vec![0; lanes.hubs.len()], vec![0; lanes.hub_count]);
        Self { lanes, places: Vec::new(), entered, visited }
    }

    pub(super) fn now(&self) -> Time {
        self.places.len() as Time
    }

    pub(super) fn entered(&self, place: Place) -> Time {
        self.entered[place]
    }

    /// The time of the visit that forbids `lane`, or 0. The move is lawful in a body whose tail
    /// is later than that.
    pub(super) fn objection(&self, lane: Lane) -> Time {
        match lane.enters {
            Some((hub, partner)) if self.visited[hub] != self.entered[partner] => self.visited[hub],
            _ => 0,
        }
    }

    /// How many hubs the walk has touched from `tail` on. The fewer, the more tightly the body is
    /// packed, and the more of the board is open to the next route.
    pub(super) fn sprawl(&self, tail: Time) -> usize {
        self.visited.iter().filter(|&&time| time >= tail).count()
    }

    pub(super) fn advance(&mut self, to: Place) -> Undo {
        self.places.push(to);
        let now = self.now();
        let stamp = |time: &mut Time| std::mem::replace(time, now);
        Undo(stamp(&mut self.entered[to]), self.lanes.hubs[to].map(|h| stamp(&mut self.visited[h])))
    }

    pub(super) fn retreat(&mut self, Undo(entered, visited): Undo) {
        let Some(place) = self.places.pop() else { return };
        let [block, post] = self.lanes.hubs[place];
        self.entered[place] = entered;
        [self.visited[block], self.visited[post]] = visited;
    }
}
