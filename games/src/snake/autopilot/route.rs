//! The search for a short route to the grade that leaves a lawful body there.
//!
//! Only the body at the end must be lawful; on the way it is enough to hit nothing. So the search
//! fixes the number of steps first. That tells it how much of the tail will be gone, and that part
//! is then a mere obstacle, which moves on. Since the tail's cell has time 1 and the snake grows on
//! arrival, the tail at the end of a route of `steps` steps is the cell with time `steps`.

use super::lanes::{LAP, Lanes, Place};
use super::trail::{Time, Trail};
use crate::snake::Snake;
use crate::{Cell, Dice};

/// How many equally short routes are compared. More cost time and gain little.
const CANDIDATES: usize = 10;
/// The cells that one search may look at, which bounds the wait on a huge board.
const EFFORT: usize = 1_000_000;
/// The longest detour sought, in laps: one for each bit of [`Search::tried`].
const MAX_LAPS: u32 = u64::BITS;
/// More steps than any route takes.
const FAR: u32 = u32::MAX / 2;

/// The snake's cells from tail to head, followed by a route to `grade`. There always is one for a
/// lawful body.
pub(super) fn plan(lanes: &Lanes, snake: &Snake, grade: Cell, dice: Dice) -> Option<Vec<Cell>> {
    let mut search = Search::new(lanes, snake, grade, dice);
    let places = search.shortest().or_else(|| search.sweep())?;
    Some(places.into_iter().map(|place| lanes.cell(place)).collect())
}

pub(super) struct Search<'a> {
    lanes: &'a Lanes,
    trail: Trail<'a>,
    dice: Dice,
    head: Place,
    grade: Place,
    length: u32,
    /// The body is lawful once its tail is later than this. It is 0 after every whole route.
    pub(super) flaw: Time,
    /// For each cell, a lower bound on the steps from there to the grade.
    remaining: Vec<u32>,
    /// For each cell, a bit for each number of spare laps with which it has been entered.
    tried: Vec<u64>,
    effort: usize,
}

impl<'a> Search<'a> {
    pub(super) fn new(lanes: &'a Lanes, snake: &Snake, grade: Cell, dice: Dice) -> Self {
        let (mut trail, mut flaw) = (Trail::new(lanes), 0);
        for to in snake.body.iter().rev().map(|&cell| lanes.place(cell)) {
            if let Some(&from) = trail.places.last() {
                let lane = lanes.exits[from].into_iter().flatten().find(|lane| lane.to == to);
                flaw = flaw.max(lane.map_or(trail.now(), |lane| trail.objection(lane)));
            }
            trail.advance(to);
        }
        Self {
            lanes,
            length: trail.now(),
            trail,
            dice,
            head: lanes.place(snake.head()),
            grade: lanes.place(grade),
            flaw,
            remaining: vec![FAR; lanes.hubs.len()],
            tried: vec![0; lanes.hubs.len()],
            effort: 0,
        }
    }

    /// The tightest of some random routes of the least length for which one turns up.
    fn shortest(&mut self) -> Option<Vec<Place>> {
        self.measure(FAR);
        let direct = self.remaining[self.head];
        for steps in (0..MAX_LAPS).map(|laps| direct + laps * LAP) {
            if steps <= self.flaw || self.effort > EFFORT {
                continue;
            }
            self.measure(steps);
            let mut found = Vec::new();
            for _ in 0..CANDIDATES {
                self.tried.fill(0);
                found.extend(self.explore(self.head, steps));
                if found.is_empty() {
                    break;
                }
            }
            if let Some((_, places)) = found.into_iter().min() {
                return Some(places);
            }
        }
        None
    }

    /// Fills `remaining` for a route of `steps` steps, breadth first from the grade.
    fn measure(&mut self, steps: u32) {
        self.remaining.fill(FAR);
        self.remaining[self.grade] = 0;
        let mut queue = vec![self.grade];
        let mut done = 0;
        while let Some(&to) = queue.get(done).filter(|&&to| self.remaining[to] < steps) {
            done += 1;
            let remaining = self.remaining[to] + 1;
            let gone_before = |place, time| place == self.head || self.trail.entered(place) < time;
            for &lane in self.lanes.entries[to].iter().flatten() {
                // A route can make a forbidden lane lawful, by coming through its partner.
                let may_be_lawful = || {
                    self.trail.objection(lane) < steps
                        || lane.enters.is_some_and(|(_, partner)| gone_before(partner, steps))
                };
                if self.remaining[lane.from] == FAR
                    && gone_before(lane.from, steps - remaining)
                    && may_be_lawful()
                {
                    self.remaining[lane.from] = remaining;
                    queue.push(lane.from);
                }
            }
        }
        self.effort += done;
    }

    /// Extends the trail, depth first and at random, to a route of exactly `steps` steps, and
    /// gives its sprawl too. It enters a cell only once for each time of arrival, which may miss
    /// a route, but keeps the search polynomial.
    fn explore(&mut self, from: Place, steps: u32) -> Option<(usize, Vec<Place>)> {
        let taken = self.trail.now() - self.length;
        self.effort += 1;
        if from == self.grade {
            return (taken == steps).then(|| (self.trail.sprawl(steps), self.trail.places.clone()));
        }
        if self.effort > EFFORT {
            return None;
        }
        let first = self.dice.roll(2) as usize;
        for axis in [first, 1 - first] {
            let Some(lane) = self.lanes.exits[from][axis] else { continue };
            let Some(spare) = steps.checked_sub(taken + 1 + self.remaining[lane.to]) else {
                continue;
            };
            let arrival = 1 << (spare / LAP);
            // The tail's cell counts as taken, so routes are also safe under rules where it kills.
            let is_free = self.trail.entered(lane.to) <= taken;
            if is_free && self.tried[lane.to] & arrival == 0 && self.trail.objection(lane) < steps {
                self.tried[lane.to] |= arrival;
                let undo = self.trail.advance(lane.to);
                let route = self.explore(lane.to, steps);
                self.trail.retreat(undo);
                if route.is_some() {
                    return route;
                }
            }
        }
        None
    }

    /// The route that cannot fail: lawful moves as if the tail stood still. They enter no cell
    /// twice and run out only on a full board, so they come to the grade.
    pub(super) fn sweep(mut self) -> Option<Vec<Place>> {
        if self.flaw > 0 {
            return None;
        }
        let (mut at, grade) = (self.head, self.lanes.cell(self.grade));
        while at != self.grade {
            at = (self.lanes.exits[at].into_iter().flatten())
                .filter(|&lane| self.trail.objection(lane) == 0 && self.trail.entered(lane.to) == 0)
                .map(|lane| lane.to)
                .min_by_key(|&to| self.lanes.cell(to).distance(grade))?;
            self.trail.advance(at);
        }
        Some(self.trail.places)
    }
}
