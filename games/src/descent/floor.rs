//! One floor: a maze of NIGHTMARE, and what DESCENT has put in it.

use serde::{Deserialize, Serialize};

use super::architect::PITCH;
use crate::grid::Distances;
use crate::nightmare::{self, Tile};
use crate::{Cell, Luck, Simulation};

// In ticks.
const SPIKE_CYCLE: u32 = 66;
const SPIKES_UP: u32 = 26;
const SPIKE_WARNING: u32 = 10;

/// One floor, as the player has left it so far.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Floor {
    /// From 1.
    pub depth: u16,
    /// Its part of the course.
    pub seed: Luck,
    /// Its goal is the stairs, and a locked door is a fixed wall to it.
    pub maze: nightmare::Game,
    /// Where the player came in, and the stalker will.
    pub entrance: Cell,
    /// Those that are still locked.
    pub doors: Vec<Cell>,
    /// The keys that have not been picked up.
    pub keys: Vec<Cell>,
    /// Those that creak.
    pub boards: Vec<Cell>,
    /// The cells with spikes, which rise and fall by [`Self::spikes_at`].
    pub spikes: Vec<Cell>,
    /// For each row, a bit for each cell that the player has seen.
    pub seen: Vec<u64>,
}

/// The part of their cycle that spikes are in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spikes {
    /// Harmless.
    Down,
    /// Still harmless, but about to rise.
    Stirring,
    /// They hurt.
    Up,
}

impl Floor {
    /// The player's cell.
    pub fn player(&self) -> Cell {
        self.maze.player.place.cell
    }

    /// The way down. Every built floor has one.
    pub fn stairs(&self) -> Option<Cell> {
        Cell::all(self.maze.width, self.maze.height).find(|&it| self.maze.tile(it) == Tile::Goal)
    }

    /// What the spikes on `cell` do so many ticks `ahead`.
    pub fn spikes_at(&self, cell: Cell, ahead: u32) -> Spikes {
        let phase = u32::from(cell.x) * 17 + u32::from(cell.y) * 29 + ahead;
        match (self.maze.ticks % SPIKE_CYCLE + phase) % SPIKE_CYCLE {
            ..SPIKE_WARNING => Spikes::Stirring,
            ticks if ticks < SPIKE_WARNING + SPIKES_UP => Spikes::Up,
            _ => Spikes::Down,
        }
    }

    /// The steps from `start` to each cell, over those that `is_open` picks.
    pub(crate) fn distances(&self, start: Cell, is_open: impl Fn(Cell) -> bool) -> Distances {
        distances(&self.maze, start, is_open)
    }

    pub(crate) fn is_sound(&self) -> bool {
        let (width, height) = (self.maze.width, self.maze.height);
        let lists = [&self.doors, &self.keys, &self.boards, &self.spikes];
        self.maze.is_sound()
            && u32::from(width) <= u64::BITS
            && self.seen.len() == usize::from(height)
            && self.entrance.is_inside(width, height)
            && lists.iter().all(|cells| {
                cells.len() <= self.maze.tiles.len()
                    && cells.iter().all(|it| it.is_inside(width, height))
            })
    }
}

fn distances(maze: &nightmare::Game, start: Cell, is_open: impl Fn(Cell) -> bool) -> Distances {
    let next = |cell, way| maze.next_to(cell, way).filter(|&next| is_open(next));
    Distances::from(start, (maze.width, maze.height), next)
}

/// A block stays in its vault, and never goes where it would shut the player off from `entrance`.
/// So no push can bar the way to a key, a door or the stairs.
pub(super) fn may_push(maze: &nightmare::Game, entrance: Cell, from: Cell, to: Cell) -> bool {
    let is_in_a_doorway = to.x.is_multiple_of(PITCH.0) || to.y.is_multiple_of(PITCH.1);
    let is_open = |cell: Cell| cell == from || (cell != to && !maze.tile(cell).is_wall());
    !is_in_a_doorway && distances(maze, from, is_open).to(entrance).is_some()
}
