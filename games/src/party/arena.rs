//! The arenas, read from the drawings in `arenas/`.
//!
//! A file has a line about the arena, and then its three maps, with a blank line before each. In a
//! map `.` is floor, `#` is furniture, `O` is a vent, and `<` or `>` is a start that heads that way.
//! Each map looks the same after a half turn, and a vent leads to the one that is then in its place.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize, Serializer};

use crate::{Cell, Direction};

/// The most players on each of an arena's maps.
const CAPACITIES: [u8; 3] = [2, 4, 8];

/// A room of the school.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Arena {
    /// Drawn in `arenas/gym.txt`.
    Gym,
    /// Drawn in `arenas/classroom.txt`.
    Classroom,
    /// Drawn in `arenas/library.txt`.
    Library,
    /// Drawn in `arenas/cafeteria.txt`.
    Cafeteria,
    /// Drawn in `arenas/lab.txt`.
    Lab,
    /// Drawn in `arenas/lockers.txt`.
    Lockers,
}

impl Arena {
    /// In the order of a tour.
    pub const ALL: [Self; 6] =
        [Self::Gym, Self::Classroom, Self::Library, Self::Cafeteria, Self::Lab, Self::Lockers];

    fn paragraphs(self) -> impl Iterator<Item = &'static str> {
        let file = match self {
            Self::Gym => include_str!("arenas/gym.txt"),
            Self::Classroom => include_str!("arenas/classroom.txt"),
            Self::Library => include_str!("arenas/library.txt"),
            Self::Cafeteria => include_str!("arenas/cafeteria.txt"),
            Self::Lab => include_str!("arenas/lab.txt"),
            Self::Lockers => include_str!("arenas/lockers.txt"),
        };
        file.split("\n\n")
    }

    /// A sentence on what it is like.
    pub fn about(self) -> &'static str {
        self.paragraphs().next().unwrap_or_default()
    }
}

/// An arena at the size for some number of players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub struct Map {
    /// Which room.
    pub arena: Arena,
    /// How many started the round, which decides the size.
    pub players: u8,
}

impl Map {
    /// The smallest of the arena's drawings that holds its players.
    pub fn plan(self) -> &'static Plan {
        static PLANS: LazyLock<[Vec<Plan>; Arena::ALL.len()]> = LazyLock::new(|| {
            Arena::ALL.map(|arena| arena.paragraphs().skip(1).map(Plan::parse).collect())
        });
        let size = CAPACITIES.iter().position(|&most| self.players <= most);
        &PLANS[self.arena as usize][size.unwrap_or(CAPACITIES.len() - 1)]
    }
}

/// In JSON a map brings its drawing along, for bots that do not have the files.
impl Serialize for Map {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Written {
            arena: Arena,
            players: u8,
            #[serde(skip_serializing_if = "Option::is_none")]
            rows: Option<&'static [&'static str]>,
        }
        let rows = serializer.is_human_readable().then(|| &self.plan().rows[..]);
        Written { arena: self.arena, players: self.players, rows }.serialize(serializer)
    }
}

/// What stands where on a map.
#[derive(Debug)]
pub struct Plan {
    /// In cells.
    pub width: u8,
    /// In cells.
    pub height: u8,
    rows: Vec<&'static str>,
}

impl Plan {
    pub(crate) fn parse(drawing: &'static str) -> Self {
        let rows: Vec<&str> = drawing.lines().collect();
        Self { width: rows[0].len() as u8, height: rows.len() as u8, rows }
    }

    pub(crate) fn letter(&self, cell: Cell) -> Option<u8> {
        self.rows.get(usize::from(cell.y))?.as_bytes().get(usize::from(cell.x)).copied()
    }

    /// Every cell, row by row.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        Cell::all(self.width, self.height)
    }

    /// Whether an obstacle stands on `cell`.
    pub fn is_furniture(&self, cell: Cell) -> bool {
        self.letter(cell) == Some(b'#')
    }

    /// Whether a step onto `cell` leads through to the [opposite](Self::opposite) one.
    pub fn is_vent(&self, cell: Cell) -> bool {
        self.letter(cell) == Some(b'O')
    }

    /// Whether a snake or an item can lie on `cell`.
    pub fn is_floor(&self, cell: Cell) -> bool {
        !matches!(self.letter(cell), None | Some(b'#' | b'O'))
    }

    /// Where a half turn takes `cell`, and so where a vent leads.
    pub fn opposite(&self, cell: Cell) -> Cell {
        Cell::new(self.width - 1 - cell.x, self.height - 1 - cell.y)
    }

    /// The floor that a step from `cell` reaches, through a vent if one is in the way.
    pub fn next(&self, cell: Cell, way: Direction) -> Option<Cell> {
        let step = |cell: Cell| cell.step(way, self.width, self.height);
        let next = step(cell)?;
        let next = if self.is_vent(next) { step(self.opposite(next))? } else { next };
        self.is_floor(next).then_some(next)
    }

    /// The starts, each followed by the one opposite.
    pub(super) fn starts(&self) -> impl Iterator<Item = (Cell, Direction)> {
        let upper =
            Cell::all(self.width, self.height / 2).filter_map(|cell| match self.letter(cell)? {
                b'<' => Some((cell, Direction::Left)),
                b'>' => Some((cell, Direction::Right)),
                _ => None,
            });
        upper.flat_map(|(cell, way)| [(cell, way), (self.opposite(cell), way.opposite())])
    }
}
