//! The codes that a maze is written in, and what each stands for.

use serde::{Deserialize, Serialize};

/// The codes in a few words, for error messages.
pub(super) const CODES: &str = "-99, -2 to 6, 90 to 93, 100 to 103 and 110 to 113";

/// What a cell holds, apart from whoever stands on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Tile {
    /// Bare floor.
    Empty,
    /// A wall that never moves or breaks.
    FixedWall,
    /// A wall that can be pushed or shot.
    MovableWall,
    /// The way out.
    Goal,
    /// Something to pick up.
    Item(Item),
}

impl Tile {
    /// Whether it stops enemies, bullets and a line of sight.
    pub const fn is_wall(self) -> bool {
        matches!(self, Self::FixedWall | Self::MovableWall)
    }
}

/// Something that the player picks up by walking onto it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Item {
    /// `B`: one more bullet.
    Bullet,
    /// `H`: one more health.
    Health,
    /// `$`: one more point.
    Score,
    /// A shield, which takes one whole hit.
    Shield,
}

/// How an enemy behaves. It is the last digit of its code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// Sets off to the right, and turns right at an obstacle.
    Clockwise,
    /// Sets off to the left, and turns left at an obstacle.
    Counterclockwise,
    /// Wanders, and turns back only at a dead end.
    Random,
    /// Stands still, and shoots along its row and column after a warning.
    Ranged,
}

impl Kind {
    /// Every kind, in the order of their codes.
    pub const ALL: [Self; 4] =
        [Self::Clockwise, Self::Counterclockwise, Self::Random, Self::Ranged];
}

/// How tough an enemy is. It is the tens of its code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Strength {
    /// Codes 90 to 93.
    Weak,
    /// Codes 100 to 103.
    Strong,
    /// Codes 110 to 113.
    Deadly,
}

impl Strength {
    /// Every strength, weakest first.
    pub const ALL: [Self; 3] = [Self::Weak, Self::Strong, Self::Deadly];
}

/// All that its code says about an enemy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Breed {
    /// How it behaves.
    pub kind: Kind,
    /// How tough it is.
    pub strength: Strength,
}

/// What a code puts on its cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Object {
    /// This tile, with nobody on it.
    Tile(Tile),
    /// The player's start.
    Player,
    /// A living enemy on bare floor.
    Enemy(Breed),
    /// Remains, which soon disappear.
    DeadEnemy,
}

/// The letter of each code in a drawing. The screen tells an enemy's strength by a box, which a
/// text cannot, so the stronger ones have signs of their own.
#[rustfmt::skip]
const LETTERS: [(char, i8); 22] = [
    ('#', 1), ('.', 0), ('=', 5), ('$', 4), ('H', 3), ('B', 2), ('U', 6), ('>', -1), ('*', -2),
    ('R', 90), ('L', 91), ('?', 92), ('T', 93),
    (')', 100), ('(', 101), ('!', 102), ('Y', 103),
    (']', 110), ('[', 111), ('&', 112), ('X', 113),
    ('%', -99),
];

impl Object {
    /// Every one, in the order of a palette.
    pub fn all() -> impl Iterator<Item = Self> {
        LETTERS.into_iter().filter_map(|(_, code)| Self::of_code(code))
    }

    fn entry(self) -> (char, i8) {
        let found = LETTERS.into_iter().find(|&(_, code)| Self::of_code(code) == Some(self));
        found.expect("a test finds every code's letter")
    }

    pub(super) fn code(self) -> i8 {
        self.entry().1
    }

    pub(super) fn letter(self) -> char {
        self.entry().0
    }

    /// Reads a letter in either case, and what people write in place of some.
    pub(super) fn of_letter(letter: char) -> Option<Self> {
        let letter = match letter.to_ascii_uppercase() {
            '<' | '^' | 'V' | '@' => '>',
            ' ' | '\u{A0}' | '·' => '.',
            letter => letter,
        };
        Self::of_code(LETTERS.into_iter().find(|entry| entry.0 == letter)?.1)
    }

    pub(super) fn of_code(code: i8) -> Option<Self> {
        Some(match code {
            -99 => Self::DeadEnemy,
            -2 => Self::Tile(Tile::Goal),
            -1 => Self::Player,
            0 => Self::Tile(Tile::Empty),
            1 => Self::Tile(Tile::FixedWall),
            2 => Self::Tile(Tile::Item(Item::Bullet)),
            3 => Self::Tile(Tile::Item(Item::Health)),
            4 => Self::Tile(Tile::Item(Item::Score)),
            5 => Self::Tile(Tile::MovableWall),
            6 => Self::Tile(Tile::Item(Item::Shield)),
            90.. => Self::Enemy(Breed {
                kind: *Kind::ALL.get(code as usize % 10)?,
                strength: *Strength::ALL.get((code as usize - 90) / 10)?,
            }),
            _ => return None,
        })
    }
}
