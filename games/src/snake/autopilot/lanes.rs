//! The one-way lanes that auto play keeps to.
//!
//! The board is cut into blocks of 2x2 cells, with a *post* wherever blocks' corners meet. All the
//! posts on the edge count as one. So each cell has one block and one post, and two ways out:
//!
//! ```text
//!     o       o       o
//!       a > b > . .        From b the snake may go right, into the next block, and keep its post;
//!       ^   v              or go down, along the side of its block, to the next post.
//!       d < c < e .        The same side is passed from e, the other way: e is b's partner.
//!     o       o       o
//! ```
//!
//! Blocks and posts are both *hubs*, and every move changes exactly one of the two.

use crate::{Cell, Direction};

/// A cell's position in a list of rows.
pub(super) type Place = usize;
/// The number of a block or a post.
pub(super) type Hub = usize;

/// Every round trip along the lanes takes a multiple of this many steps.
pub(super) const LAP: u32 = 4;
const EDGE_POST: Hub = 0;

/// A move from a cell to a neighbour.
#[derive(Clone, Copy)]
pub(super) struct Lane {
    pub(super) from: Place,
    pub(super) to: Place,
    /// The hub that the move leads to, and the cell from which the opposite lane leaves that hub.
    /// `None` along the edge, where the post stays the same.
    pub(super) enters: Option<(Hub, Place)>,
}

/// All the lanes of one board.
pub(super) struct Lanes {
    width: u8,
    /// Each cell's block and post.
    pub(super) hubs: Vec<[Hub; 2]>,
    pub(super) hub_count: usize,
    /// The lanes that leave each cell.
    pub(super) exits: Vec<[Option<Lane>; 2]>,
    /// The lanes that lead to each cell.
    pub(super) entries: Vec<[Option<Lane>; 2]>,
}

impl Lanes {
    /// The lanes of a board with even sides, turned so that one runs in `heading` through `head`.
    pub(super) fn new(width: u8, height: u8, head: Cell, heading: Direction) -> Self {
        let reversed = !clockwise_ways(head).contains(&heading);
        let ways =
            |cell| clockwise_ways(cell).map(|way| if reversed { way.opposite() } else { way });
        let (columns, rows) = (usize::from(width / 2), usize::from(height / 2));
        let hubs_of = |cell: Cell| {
            let (x, y) = (usize::from(cell.x), usize::from(cell.y));
            let (column, row) = (x.div_ceil(2), y.div_ceil(2));
            let on_edge = column % columns == 0 || row % rows == 0;
            let post = if on_edge { EDGE_POST } else { row * columns + column };
            [(rows + y / 2) * columns + x / 2, post]
        };
        let hubs: Vec<_> = Cell::all(width, height).map(hubs_of).collect();
        let mut exits = vec![[None; 2]; hubs.len()];
        let mut entries = exits.clone();
        for (from, cell) in Cell::all(width, height).enumerate() {
            let targets = ways(cell).map(|way| Some(cell.step(way, width, height)?.index(width)));
            // A cell, its two targets and its partner make a square.
            let partner = targets[0].zip(targets[1]).map(|(a, b)| a + b - from);
            for (axis, to) in targets.into_iter().enumerate() {
                let Some(to) = to else { continue };
                let ([block, post], [own_block, _]) = (hubs[to], hubs[from]);
                let hub = if block == own_block { post } else { block };
                let lane = Some(Lane { from, to, enters: partner.map(|partner| (hub, partner)) });
                (exits[from][axis], entries[to][axis]) = (lane, lane);
            }
        }
        Self { width, hubs, hub_count: 2 * rows * columns, exits, entries }
    }

    pub(super) fn place(&self, cell: Cell) -> Place {
        cell.index(self.width)
    }

    pub(super) fn cell(&self, place: Place) -> Cell {
        let width = usize::from(self.width);
        Cell::new((place % width) as u8, (place / width) as u8)
    }
}

/// The ways that the cell's row and column run when blocks are circled clockwise.
fn clockwise_ways(cell: Cell) -> [Direction; 2] {
    [
        if cell.y.is_multiple_of(2) { Direction::Right } else { Direction::Left },
        if cell.x.is_multiple_of(2) { Direction::Up } else { Direction::Down },
    ]
}
