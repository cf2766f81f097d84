//! Builds a floor from its seed and its depth.
//!
//! A floor is a lattice of rooms that doorways join into a tree. Locked doors on the way to the
//! stairs part it into wings. Each has the key to the next, and loops only of its own.
//!
//! `rooms.txt` and `vaults.txt` have the insides of rooms. `#`, `=` and `$` are NIGHTMARE's, `~` is
//! a board that creaks and `^` is spikes. `e` is the place for an enemy, `t` for one that shoots,
//! `i` for an item, and `c` for the start, a key or the stairs. A vault is entered from the middle
//! of its left side, and the later ones need more pushes.

use super::Floor;
use crate::grid::Distances;
use crate::nightmare::{self, Breed, Difficulty, Item, Kind, Maze, Object, Strength, Tile};
use crate::{Cell, Dice, Direction, Luck, Simulation};

/// From one room to the next, wall included.
pub(crate) const PITCH: (u8, u8) = (9, 6);
const FLOOR: Object = Object::Tile(Tile::Empty);
/// From this depth on, enemies are as fast and as strong as on Hard.
const HARD_DEPTH: u16 = 6;

/// The way between two neighbouring rooms.
type Doorway = (Cell, Cell);

struct Architect {
    depth: u16,
    dice: Dice,
    /// In rooms.
    size: (u8, u8),
    doorways: Vec<Doorway>,
    maze: Maze,
    boards: Vec<Cell>,
    spikes: Vec<Cell>,
}

pub(super) fn build(depth: u16, seed: Luck) -> Floor {
    let size = match depth {
        1 => (3, 2),
        2..7 => (4, 3),
        _ => (5, 3),
    };
    build_sized(depth, size, seed)
}

/// A floor of so many rooms across and down.
pub(crate) fn build_sized(depth: u16, size: (u8, u8), seed: Luck) -> Floor {
    let maze =
        Maze::filled(size.0 * PITCH.0 + 1, size.1 * PITCH.1 + 1, Object::Tile(Tile::FixedWall));
    let (doorways, boards, spikes) = Default::default();
    Architect { depth, dice: seed.dice(), size, doorways, maze, boards, spikes }.build(seed)
}

/// The cell of the wall between two rooms.
fn doorway_cell((a, b): Doorway) -> Cell {
    let (x, y) = (a.x.max(b.x) * PITCH.0, a.y.max(b.y) * PITCH.1);
    if a.y == b.y { Cell::new(x, y + PITCH.1 / 2) } else { Cell::new(x + PITCH.0 / 2, y) }
}

fn drawings(file: &'static str) -> Vec<&'static str> {
    file.split("\n\n").collect()
}

impl Architect {
    fn build(mut self, seed: Luck) -> Floor {
        let vaults = self.choose_vaults();
        let halls: Vec<Cell> =
            Cell::all(self.size.0, self.size.1).filter(|room| !vaults.contains(room)).collect();
        self.join(&halls);
        let any = self.dice.pick(&halls);
        let start = self.furthest(any, &halls, &[]);
        let stairs = self.furthest(start, &halls, &[]);
        let locks = self.choose_locks(start, stairs);
        let mut key_rooms = Vec::new();
        for (index, lock) in locks.iter().enumerate() {
            let entry = index.checked_sub(1).map_or(start, |before| locks[before].1);
            let wing = self.distances(entry, &locks);
            let is_free = |room: &Cell| wing.to(*room).is_some() && *room != start;
            let rooms: Vec<Cell> = halls.iter().copied().filter(is_free).collect();
            key_rooms.push(self.furthest(lock.0, &rooms, &locks));
        }
        self.add_loops(&halls, &locks);

        let (mut keys, mut entrance) = (Vec::new(), start);
        for &room in &halls {
            let drawing = self.dice.pick(&drawings(include_str!("rooms.txt")));
            let is_mirrored = self.dice.roll(2) == 0;
            let centre = self.furnish(room, drawing, is_mirrored, room == start);
            keys.extend(key_rooms.contains(&room).then_some(centre));
            if room == start {
                self.maze.set(centre, Object::Player);
                entrance = centre;
            } else if room == stairs {
                self.maze.set(centre, Object::Tile(Tile::Goal));
            }
        }
        for doorway in self.doorways.clone().into_iter().filter(|it| !locks.contains(it)) {
            self.maze.set(doorway_cell(doorway), FLOOR);
            let is_first = self.depth == 1 && [doorway.0, doorway.1].contains(&start);
            let has_spikes = !is_first && self.chance(65, 4);
            self.spikes.extend(has_spikes.then_some(doorway_cell(doorway)));
        }
        vaults.into_iter().for_each(|vault| self.add_vault(vault));

        let difficulty = if self.depth < HARD_DEPTH { Difficulty::Easy } else { Difficulty::Hard };
        let Self { depth, maze, boards, spikes, .. } = self;
        let maze = nightmare::Game::start(&nightmare::Setup::custom(maze, difficulty), seed);
        let (doors, seen) =
            (locks.into_iter().map(doorway_cell).collect(), vec![0; maze.height.into()]);
        Floor { depth, seed, maze, entrance, doors, keys, boards, spikes, seen }
    }

    /// True `percent` times in a hundred, and `more` for each floor down.
    fn chance(&mut self, percent: u32, more: u32) -> bool {
        self.dice.roll(100) < percent + more * u32::from(self.depth)
    }

    /// Corners, since the other rooms stay joined without them.
    fn choose_vaults(&mut self) -> Vec<Cell> {
        let (right, bottom) = (self.size.0 - 1, self.size.1 - 1);
        let corner = Cell::new(self.dice.pick(&[0, right]), self.dice.pick(&[0, bottom]));
        let opposite = Cell::new(right - corner.x, bottom - corner.y);
        [corner].into_iter().chain((self.size.0 > 3).then_some(opposite)).collect()
    }

    fn neighbours(&self, rooms: &[Cell]) -> Vec<Doorway> {
        let pairs = rooms.iter().flat_map(|&a| rooms.iter().map(move |&b| (a, b)));
        pairs.filter(|(a, b)| a < b && a.distance(*b) == 1).collect()
    }

    /// The rooms from `start` to each other, with the doorways of `locks` shut.
    fn distances(&self, start: Cell, locks: &[Doorway]) -> Distances {
        Distances::from(start, self.size, |room, way: Direction| {
            let next = room.step(way, self.size.0, self.size.1)?;
            let is_in =
                |list: &[Doorway]| list.contains(&(room, next)) || list.contains(&(next, room));
            (is_in(&self.doorways) && !is_in(locks)).then_some(next)
        })
    }

    fn furthest(&self, from: Cell, rooms: &[Cell], locks: &[Doorway]) -> Cell {
        let distances = self.distances(from, locks);
        rooms.iter().copied().max_by_key(|&room| distances.to(room)).unwrap_or(from)
    }

    /// Kruskal's algorithm, on the walls in a random order.
    fn join(&mut self, rooms: &[Cell]) {
        let mut walls = self.neighbours(rooms);
        while let Some((a, b)) = self.dice.draw(&mut walls) {
            if self.distances(a, &[]).to(b).is_none() {
                self.doorways.push((a, b));
            }
        }
    }

    /// Doorways on the way to the stairs, in its order and its direction. None is the start's.
    fn choose_locks(&mut self, start: Cell, stairs: Cell) -> Vec<Doorway> {
        let (from_start, to_stairs) = (self.distances(start, &[]), self.distances(stairs, &[]));
        let length = to_stairs.to(start);
        for (a, b) in &mut self.doorways {
            if from_start.to(*a) > from_start.to(*b) {
                std::mem::swap(a, b);
            }
        }
        let is_on_the_way = |&(a, b): &Doorway| {
            a != start && from_start.to(b).zip(to_stairs.to(b)).map(|(a, b)| a + b) == length
        };
        let mut way: Vec<Doorway> = self.doorways.iter().copied().filter(is_on_the_way).collect();
        way.sort_by_key(|doorway| from_start.to(doorway.0));
        let middle = (self.depth > 3 && way.len() > 2).then(|| way[way.len() / 2 - 1]);
        middle.into_iter().chain(way.last().copied()).collect()
    }

    /// A loop is a way round an enemy, and past the stalker.
    fn add_loops(&mut self, rooms: &[Cell], locks: &[Doorway]) {
        for (a, b) in self.neighbours(rooms) {
            if self.distances(a, locks).to(b).is_some_and(|rooms| rooms > 1) && self.chance(60, 0) {
                self.doorways.push((a, b));
            }
        }
    }

    fn add_vault(&mut self, room: Cell) {
        let all = drawings(include_str!("vaults.txt"));
        let hardest = all.len().min(1 + 2 * usize::from(self.depth));
        let (drawing, is_mirrored) =
            (self.dice.pick(&all[hardest.saturating_sub(8)..hardest]), room.x == 0);
        self.furnish(room, drawing, is_mirrored, false);
        let next_door = Cell::new(if is_mirrored { 1 } else { room.x - 1 }, room.y);
        self.maze.set(doorway_cell((room, next_door)), FLOOR);
    }

    /// Gives the room's `c`.
    fn furnish(&mut self, room: Cell, drawing: &str, is_mirrored: bool, is_safe: bool) -> Cell {
        let (is_flipped, is_vault, mut centre) =
            (self.dice.roll(2) == 0, drawing.contains('='), room);
        for (y, row) in (1..).zip(drawing.lines()) {
            for (x, letter) in (1..).zip(row.bytes()) {
                let x = if is_mirrored { PITCH.0 - x } else { x };
                let y = if is_flipped { PITCH.1 - y } else { y };
                let cell = Cell::new(room.x * PITCH.0 + x, room.y * PITCH.1 + y);
                match letter {
                    b'c' => centre = cell,
                    b'~' if !is_safe => self.boards.push(cell),
                    b'^' if !is_safe => self.spikes.push(cell),
                    _ => {}
                }
                let object = match letter {
                    b'#' => Object::Tile(Tile::FixedWall),
                    b'=' => Object::Tile(Tile::MovableWall),
                    b'$' => Object::Tile(Tile::Item(Item::Score)),
                    b'i' if is_vault => self.item(&[Item::Health, Item::Health, Item::Shield]),
                    b'i' if self.chance(55, 0) => self.item(&[
                        Item::Score,
                        Item::Score,
                        Item::Score,
                        Item::Bullet,
                        Item::Bullet,
                        Item::Health,
                    ]),
                    b'e' if !is_safe && self.chance(35, 5) => self.enemy(&Kind::ALL[..3]),
                    b't' if !is_safe && self.chance(30, 10) => self.enemy(&[Kind::Ranged]),
                    _ => FLOOR,
                };
                self.maze.set(cell, object);
            }
        }
        centre
    }

    fn item(&mut self, items: &[Item]) -> Object {
        Object::Tile(Tile::Item(self.dice.pick(items)))
    }

    fn enemy(&mut self, kinds: &[Kind]) -> Object {
        let strength =
            usize::from(self.chance(5, 8)) + usize::from(self.depth > 7 && self.chance(0, 3));
        Object::Enemy(Breed { kind: self.dice.pick(kinds), strength: Strength::ALL[strength] })
    }
}
