//! Proofs that each floor can be won and each vault emptied, whatever was pushed.

use std::collections::{BTreeSet, HashSet};

use crate::descent::Floor;
use crate::descent::architect::{PITCH, build};
use crate::descent::floor::may_push;
use crate::nightmare::{Item, Tile};
use crate::{Cell, Dice, Direction};

const FLOORS: u32 = 10_000;
const DEEPEST: u32 = 12;

fn find(floor: &Floor, tile: Tile) -> Vec<Cell> {
    Cell::all(floor.maze.width, floor.maze.height)
        .filter(|&it| floor.maze.tile(it) == tile)
        .collect()
}

/// Whether keys and doors lead to the stairs, with no push and no shot. It opens the doors.
fn is_winnable(floor: &mut Floor) -> bool {
    let mut opened = 0;
    loop {
        let reach = floor.distances(floor.entrance, |cell| !floor.maze.tile(cell).is_wall());
        let keys = floor.keys.iter().filter(|&&key| reach.to(key).is_some()).count();
        let is_at_hand = |door: &Cell| {
            Direction::ALL
                .iter()
                .any(|&way| floor.maze.next_to(*door, way).and_then(|it| reach.to(it)).is_some())
        };
        match floor.doors.iter().position(is_at_hand).filter(|_| keys > opened) {
            Some(door) => floor.maze.set_tile(floor.doors.remove(door), Tile::Empty),
            None => {
                return floor.doors.is_empty()
                    && floor.stairs().and_then(|it| reach.to(it)).is_some();
            }
        }
        opened += 1;
        // No key or door is for nothing.
        assert!(floor.stairs().and_then(|it| reach.to(it)).is_none());
    }
}

/// Tries every series of pushes among `blocks`. None may trap the player or leave the vault. Gives
/// the fewest that get all its `$`.
fn explore(floor: &Floor, blocks: Vec<Cell>) -> Option<u32> {
    let room = |cell: Cell| (cell.x / PITCH.0, cell.y / PITCH.1);
    let vault = room(blocks[0]);
    let (mut level, mut known, mut fewest) =
        (vec![(floor.clone(), floor.entrance)], HashSet::new(), None);
    for pushes in 0.. {
        for (mut floor, player) in std::mem::take(&mut level) {
            let reach = floor.distances(player, |cell| !floor.maze.tile(cell).is_wall());
            assert!(
                reach.to(floor.entrance).and(floor.stairs().and_then(|it| reach.to(it))).is_some()
            );
            let inside = || {
                Cell::all(PITCH.0, PITCH.1)
                    .map(|it| Cell::new(vault.0 * PITCH.0 + it.x, vault.1 * PITCH.1 + it.y))
            };
            inside()
                .filter(|&it| reach.to(it).is_some())
                .for_each(|it| floor.maze.set_tile(it, Tile::Empty));
            let tiles: Vec<Tile> = inside().map(|it| floor.maze.tile(it)).collect();
            if !known.insert(format!("{tiles:?}")) {
                continue;
            }
            if !tiles.contains(&Tile::Item(Item::Score)) {
                fewest.get_or_insert(pushes);
            }
            for block in inside().filter(|&it| floor.maze.tile(it) == Tile::MovableWall) {
                for way in Direction::ALL {
                    let [from, to] =
                        [way.opposite(), way].map(|way| floor.maze.next_to(block, way).unwrap());
                    let is_possible =
                        reach.to(from).is_some() && floor.maze.tile(to) == Tile::Empty;
                    if is_possible && may_push(&floor.maze, floor.entrance, block, to) {
                        assert_eq!(room(to), vault);
                        let mut pushed = floor.clone();
                        pushed.maze.set_tile(block, Tile::Empty);
                        pushed.maze.set_tile(to, Tile::MovableWall);
                        level.push((pushed, block));
                    }
                }
            }
        }
        if level.is_empty() {
            break;
        }
    }
    fewest
}

/// A vault has one doorway, so its pushes depend on nothing but its own cells. Each way that one
/// can lie is explored once.
#[test]
fn each_of_ten_thousand_floors_is_winnable_and_no_push_traps_the_player() {
    let (mut dice, mut explored, mut pushes) = (Dice::new(1), HashSet::new(), BTreeSet::new());
    for number in 0..FLOORS {
        let (depth, seed) = (1 + (number % DEEPEST) as u16, dice.luck());
        let mut floor = build(depth, seed);
        assert!(floor.is_sound() && !floor.doors.is_empty(), "{depth} {seed:?}");
        assert!(is_winnable(&mut floor), "{depth} {seed:?}");
        let mut blocks = find(&floor, Tile::MovableWall);
        let room = |cell: &Cell| (cell.x / PITCH.0, cell.y / PITCH.1);
        blocks.sort_by_key(room);
        assert!(!blocks.is_empty());
        for vault in blocks.chunk_by(|a, b| room(a) == room(b)) {
            let (left, top) = (room(&vault[0]).0 * PITCH.0, room(&vault[0]).1 * PITCH.1);
            let cells = Cell::all(PITCH.0 + 1, PITCH.1 + 1)
                .map(|it| floor.maze.tile(Cell::new(left + it.x, top + it.y)));
            let shape: Vec<_> =
                cells.map(|tile| (tile == Tile::FixedWall, tile == Tile::MovableWall)).collect();
            if explored.insert(shape) {
                pushes.insert(explore(&floor, vault.to_vec()).expect("its treasure can be had"));
            }
        }
    }
    assert_eq!((explored.len(), pushes), (14 * 4, (2..=10).collect()));
}
