//! Makes a floor for a team out of one of DESCENT's: gates that take two, and more of all that a
//! player meets. It has no block to push, and players pass through each other, so no way ever closes.

use serde::{Deserialize, Serialize};

use super::PARKED;
use crate::descent::Floor;
use crate::descent::architect::{PITCH, build_sized};
use crate::grid::Distances;
use crate::nightmare::{Breed, Enemy, Item, Kind, Strength, Tile};
use crate::{Cell, Dice, Direction, Luck};

/// The dice of what is added here. The architect has the first.
const FOR_TEAM: u32 = 1;
/// No added enemy starts nearer to the entrance.
const SAFE_DISTANCE: u16 = 10;

/// A door that opens for good once both its plates are stood on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Gate {
    /// It is a fixed wall to the maze until it has opened.
    pub cell: Cell,
    /// Both are on the side that the team comes from.
    pub plates: [Cell; 2],
    /// Whether only treasure lies behind it. Any other can be forced by one.
    pub is_vault: bool,
    /// The ticks for which one plate alone has been stood on. See [`Self::FORCING`].
    pub effort: u16,
    /// Once it has begun to open, the ticks until it is open.
    pub opening: Option<u8>,
}

impl Gate {
    /// The effort that forces it.
    pub const FORCING: u16 = 10 * 30;
}

fn room_of(cell: Cell) -> Option<(u8, u8)> {
    let is_in_a_wall = cell.x.is_multiple_of(PITCH.0) || cell.y.is_multiple_of(PITCH.1);
    (!is_in_a_wall).then_some((cell.x / PITCH.0, cell.y / PITCH.1))
}

fn cells(floor: &Floor) -> impl Iterator<Item = Cell> + use<> {
    Cell::all(floor.maze.width, floor.maze.height)
}

fn is_bare(floor: &Floor, cell: Cell) -> bool {
    floor.maze.tile(cell) == Tile::Empty
        && cell != floor.entrance
        && floor.maze.enemy_at(cell).is_none()
        && [&floor.keys, &floor.boards, &floor.spikes].iter().all(|list| !list.contains(&cell))
}

/// The steps from the entrance, with every door open but the one on `shut`.
fn reach(floor: &Floor, shut: Cell) -> Distances {
    let is_open = |cell| !floor.maze.tile(cell).is_wall() || floor.doors.contains(&cell);
    floor.distances(floor.entrance, |cell| cell != shut && is_open(cell))
}

/// The gate for a doorway, with its plates in the room before it: one close by, and one across from that.
fn gate_at(floor: &Floor, cell: Cell, is_vault: bool, others: &[Gate]) -> Option<Gate> {
    let reach = reach(floor, cell);
    let mut sides = Direction::ALL.into_iter().filter_map(|way| floor.maze.next_to(cell, way));
    let room = room_of(sides.find(|&side| reach.to(side).is_some())?);
    let is_free = |it: &Cell| {
        let is_taken = others.iter().any(|gate| gate.plates.contains(it));
        room_of(*it) == room && reach.to(*it).is_some() && is_bare(floor, *it) && !is_taken
    };
    let free: Vec<Cell> = cells(floor).filter(is_free).collect();
    let near = *free.iter().min_by_key(|it| it.distance(cell).abs_diff(3))?;
    let others = free.iter().filter(|&&it| it != near);
    let far = *others
        .max_by_key(|it| (it.distance(near).min(4), std::cmp::Reverse(it.distance(cell))))?;
    Some(Gate { cell, plates: [near, far], is_vault, effort: 0, opening: None })
}

/// Turns each vault's blocks into `$`, and gives the vaults' doorways.
fn fill_vaults(floor: &mut Floor) -> Vec<Cell> {
    let mut doorways = Vec::new();
    for cell in cells(floor) {
        if floor.maze.tile(cell) == Tile::MovableWall {
            floor.maze.set_tile(cell, Tile::Item(Item::Score));
            // A vault is a corner room, which is entered from the side.
            let x = if cell.x < PITCH.0 { PITCH.0 } else { cell.x / PITCH.0 * PITCH.0 };
            doorways.push(Cell::new(x, cell.y / PITCH.1 * PITCH.1 + PITCH.1 / 2));
        }
    }
    doorways.sort();
    doorways.dedup();
    doorways
}

fn add_company(floor: &mut Floor, gates: &[Gate], players: usize, dice: &mut Dice) {
    let reach = reach(floor, PARKED.cell);
    let is_free = |&cell: &Cell| {
        let is_far = reach.to(cell).is_some() && cell.distance(floor.entrance) >= SAFE_DISTANCE;
        let is_plate = gates.iter().any(|gate| gate.plates.contains(&cell));
        is_far && room_of(cell).is_some() && is_bare(floor, cell) && !is_plate
    };
    let (mut free, depth) = (cells(floor).filter(is_free).collect::<Vec<_>>(), floor.depth.min(30));
    for item in [Item::Bullet, Item::Health, Item::Bullet].into_iter().cycle().take(players) {
        let Some(cell) = dice.draw(&mut free) else { return };
        floor.maze.set_tile(cell, Tile::Item(item));
    }
    for _ in 0..(players + 2) * usize::from(depth.min(12)) / 4 {
        let Some(cell) = dice.draw(&mut free) else { return };
        let strength = Strength::ALL[(dice.roll(depth.into()) as usize / 3).min(2)];
        let (maze, breed) = (&mut floor.maze, Breed { kind: dice.pick(&Kind::ALL), strength });
        maze.enemies.push(Enemy::new(maze.enemies.len() as u8, breed, cell, maze.difficulty));
    }
}

/// A floor for so many `players`. Of two locked doors, the first becomes a gate.
pub(super) fn build(depth: u16, seed: Luck, players: usize) -> (Floor, Vec<Gate>) {
    // The architect gives a floor two locks from its depth 4 on.
    let (plan, size) = if depth == 1 { (1, (3, 2)) } else { (depth.saturating_add(2), (4, 3)) };
    let (mut floor, mut gates) = (build_sized(plan, size, seed), Vec::new());
    (floor.depth, floor.maze.player.place) = (depth, PARKED);
    for doorway in fill_vaults(&mut floor) {
        gates.extend(gate_at(&floor, doorway, true, &gates));
    }
    if let [first, _] = floor.doors[..]
        && let Some(gate) = gate_at(&floor, first, false, &gates)
    {
        let wing = reach(&floor, first);
        floor.keys.retain(|&key| wing.to(key).is_none());
        gates.push(gate);
    }
    add_company(&mut floor, &gates, players, &mut seed.dice_for(FOR_TEAM));
    for gate in &gates {
        floor.doors.retain(|&door| door != gate.cell);
        floor.maze.set_tile(gate.cell, Tile::FixedWall);
    }
    (floor, gates)
}
