//! The state of a game of NIGHTMARE, and the cues that a tick gives.

use serde::{Deserialize, Serialize};

use super::code::{Breed, Item, Tile};
use super::controls::Controls;
use super::enemy::Enemy;
use super::maze::Maze;
use super::setup::{BuiltIn, Difficulty};
use crate::{Cell, Direction, Outcome};

/// Ticks that the player's step takes. Enemies are slower, but are best drawn sliding no longer
/// than this, since they are on their new cell from the first tick.
pub const STEP_TICKS: u8 = 5;
/// Ticks that a dead enemy lingers.
pub const REMAINS_TICKS: u8 = 20;
/// More than play can reach: a ranged enemy has one shot in the air, and the player under 60.
pub(super) const MAX_BULLETS: usize = Maze::MAX_ENEMIES + 100;

/// A game of NIGHTMARE.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Game {
    /// Which maze it is, or `None` for a player's own.
    pub built_in: Option<BuiltIn>,
    /// How hard it is.
    pub difficulty: Difficulty,
    /// Columns of the maze.
    pub width: u8,
    /// Rows of the maze.
    pub height: u8,
    /// Every cell, row by row. Those who move are listed apart, so they leave an item as it lies.
    pub tiles: Vec<Tile>,
    /// Ticks played.
    pub ticks: u32,
    /// The player.
    pub player: Player,
    /// The player's keys.
    pub controls: Controls,
    /// The living enemies.
    pub enemies: Vec<Enemy>,
    /// The dead enemies that have not disappeared yet. They block nothing.
    pub remains: Vec<Remains>,
    /// The bullets in flight, of both sides.
    pub bullets: Vec<Bullet>,
    /// The id of the next bullet. It wraps.
    pub next_bullet: u16,
    /// What has happened so far.
    pub tally: Tally,
    /// How the game ended, once it has.
    pub outcome: Option<Outcome>,
}

/// Where something that moves is, and how it got there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    /// The cell that it is on, for every rule.
    pub cell: Cell,
    /// The neighbouring cell that it came from, or `cell` if it has never moved.
    pub from: Cell,
    /// Ticks since it moved: 0 on the tick of the move, and at most 255.
    pub age: u8,
}

impl Place {
    pub(crate) const fn at(cell: Cell) -> Self {
        Self { cell, from: cell, age: u8::MAX }
    }

    pub(crate) fn move_to(&mut self, cell: Cell) {
        *self = Self { cell, from: self.cell, age: 0 };
    }
}

/// The player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Player {
    /// Where they are.
    pub place: Place,
    /// Where a shot will go.
    pub facing: Direction,
    /// Whether their last step pushed a wall, which then slid along in front of them.
    pub pushing: bool,
    /// At 0 the game is lost. It has no upper limit.
    pub health: u16,
    /// Bullets left.
    pub bullets: u16,
    /// Shields carried. Each takes one hit.
    pub shields: u16,
    /// `$` picked up.
    pub score: u16,
    /// Ticks until the gun can fire again.
    pub reload: u8,
}

/// A dead enemy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Remains {
    /// Where it died.
    pub cell: Cell,
    /// Ticks until it disappears, from [`REMAINS_TICKS`] down to 1.
    pub ticks_left: u8,
}

/// Who fired a bullet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Shooter {
    /// The bullet hurts enemies and breaks movable walls.
    Player,
    /// The bullet hurts only the player, by this breed's attack.
    Enemy(Breed),
}

impl Shooter {
    /// Ticks that its bullet takes to cross a cell.
    pub const fn ticks_per_cell(self) -> u8 {
        match self {
            Self::Player => 2,
            Self::Enemy(_) => 3,
        }
    }
}

/// A bullet in flight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bullet {
    /// The same for as long as it flies.
    pub id: u16,
    /// Who fired it.
    pub shooter: Shooter,
    /// Where it is.
    pub place: Place,
    /// Where it is going.
    pub heading: Direction,
    /// Cells that it can still fly.
    pub range: u8,
}

/// Counts of what has happened in a game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    /// The `$` in the maze at the start.
    pub score_items: u16,
    /// The enemies in the maze at the start.
    pub enemies: u16,
    /// Health lost.
    pub damage: u16,
    /// Hits that a shield took.
    pub absorbed: u16,
    /// Bullets fired.
    pub shots: u16,
    /// Enemies shot dead. Those removed by contact do not count.
    pub kills: u16,
    /// Steps that pushed a wall.
    pub pushes: u16,
    /// Movable walls shot away.
    pub walls_broken: u16,
}

/// Something worth a sound or an effect. The ending is a result, so it is no cue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    /// The player stepped onto this cell.
    Stepped(Cell),
    /// The player, on this cell, pressed against something that did not give.
    Bumped(Cell),
    /// The player pushed a wall onto this cell.
    Pushed(Cell),
    /// The player picked up the item on this cell.
    PickedUp(Item, Cell),
    /// The player fired from this cell.
    Fired(Cell),
    /// The player, on this cell, tried to fire with no bullet.
    Clicked(Cell),
    /// A bullet wounded the enemy on this cell.
    Hit(Cell),
    /// A bullet killed the enemy on this cell.
    Killed(Breed, Cell),
    /// A bullet broke the movable wall on this cell.
    WallBroke(Cell),
    /// A bullet of either side ended on this cell, against a wall or at the end of its range.
    Spent(Cell),
    /// The player, on this cell, lost this much health.
    Hurt(u16, Cell),
    /// A shield took a hit for the player on this cell.
    Absorbed(Cell),
    /// The ranged enemy on this cell has seen the player and is about to fire.
    EnemyAimed(Cell),
    /// The ranged enemy on this cell fired.
    EnemyFired(Cell),
}

impl Game {
    /// What `cell` holds. Beyond the edge that is a fixed wall.
    pub fn tile(&self, cell: Cell) -> Tile {
        let tile = self.tiles.get(cell.index(self.width));
        tile.copied().filter(|_| cell.x < self.width).unwrap_or(Tile::FixedWall)
    }

    /// The cells in a straight line from `cell`, without it, up to the first wall or the edge.
    pub fn line_of_sight(&self, cell: Cell, way: Direction) -> impl Iterator<Item = Cell> {
        std::iter::successors(self.next_to(cell, way), move |&cell| self.next_to(cell, way))
            .take_while(|&cell| !self.tile(cell).is_wall())
    }

    pub(crate) fn next_to(&self, cell: Cell, way: Direction) -> Option<Cell> {
        cell.step(way, self.width, self.height)
    }

    pub(crate) fn set_tile(&mut self, cell: Cell, tile: Tile) {
        self.tiles[cell.index(self.width)] = tile;
    }

    /// The position in `enemies` of the one on `cell`.
    pub(crate) fn enemy_at(&self, cell: Cell) -> Option<usize> {
        self.enemies.iter().position(|enemy| enemy.place.cell == cell)
    }
}
