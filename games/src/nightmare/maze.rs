//! A maze as rows of codes, and the checks that make it playable.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::code::{CODES, Item, Object, Tile};
use crate::Cell;
use crate::grid::Distances;

/// How much of a wrong cell a message quotes, in characters.
const QUOTED_LENGTH: usize = 12;

/// A grid of codes. One that was decoded, not parsed, is unchecked until [`Self::check`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Maze {
    pub(super) rows: Vec<Vec<i8>>,
}

/// The size and contents of a maze.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    /// Columns.
    pub width: u8,
    /// Rows.
    pub height: u8,
    /// Living enemies.
    pub enemies: u16,
    /// Movable walls.
    pub movable_walls: u16,
    /// `$` items, which is the best score.
    pub score_items: u16,
    /// `B` items.
    pub bullets: u16,
    /// `H` items.
    pub health_packs: u16,
    /// Shields.
    pub shields: u16,
}

/// Why a maze cannot be played, in words that are safe to print.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{problem}", .at.map_or(String::new(), |at| format!("Row {}, column {}: ", at.row, at.column)))]
pub struct MazeError {
    at: Option<Spot>,
    problem: String,
}

/// A place as its author counts it, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Spot {
    pub row: usize,
    pub column: usize,
}

fn quoted(text: &str) -> String {
    let more = if text.chars().nth(QUOTED_LENGTH).is_some() { "..." } else { "" };
    text.chars().take(QUOTED_LENGTH).flat_map(char::escape_debug).chain(more.chars()).collect()
}

impl MazeError {
    pub(super) fn new(problem: impl fmt::Display) -> Self {
        Self { at: None, problem: problem.to_string() }
    }

    pub(super) fn at(spot: Spot, problem: impl fmt::Display) -> Self {
        Self { at: Some(spot), ..Self::new(problem) }
    }

    pub(super) fn unknown_code(spot: Spot, text: &str) -> Self {
        let quoted = quoted(text);
        let hint =
            if text.chars().all(char::is_alphabetic) { " Write digits, not letters." } else { "" };
        Self::at(spot, format!("\"{quoted}\" is an unknown code.{hint} The codes are {CODES}."))
    }

    pub(super) fn unknown_letter(spot: Spot, text: &str) -> Self {
        let letters: Vec<String> = Object::all().map(|object| object.letter().into()).collect();
        let (quoted, letters) = (quoted(text), letters.join(" "));
        Self::at(spot, format!("\"{quoted}\" is no letter of a maze. They are {letters}"))
    }

    pub(super) fn separator(spot: Spot, sign: char) -> Self {
        let name = match sign {
            '\u{FF0C}' => "a full-width comma, ",
            '\u{FF1B}' => "a full-width semicolon, ",
            '\u{3001}' => "an ideographic comma, ",
            _ => "",
        };
        let (shown, code) = (sign.escape_debug(), u32::from(sign));
        let advice = "Use a plain comma, semicolon, tab or space.";
        Self::at(spot, format!("\"{shown}\" ({name}U+{code:04X}) cannot separate codes. {advice}"))
    }

    pub(super) fn too_large(spot: Spot) -> Self {
        let (width, height) = (Maze::MAX_WIDTH, Maze::MAX_HEIGHT);
        Self::at(
            spot,
            format!("the maze is too large. The limit is {width} columns by {height} rows."),
        )
    }
}

impl Maze {
    /// The most columns that a maze may have.
    pub const MAX_WIDTH: u8 = 120;
    /// The most rows that a maze may have.
    pub const MAX_HEIGHT: u8 = 60;
    /// The most enemies that a maze may have, dead ones included. It keeps a tick cheap.
    pub const MAX_ENEMIES: usize = 200;

    /// Checks that the maze can be played.
    pub fn check(&self) -> Result<(), MazeError> {
        self.check_with(&|x, y| Spot { row: y + 1, column: x + 1 })
    }

    /// The size and contents of a maze that has passed [`Self::check`].
    pub fn summary(&self) -> Summary {
        let (width, height) = self.size();
        let mut summary = Summary { width, height, ..Summary::default() };
        for (_, object) in self.objects() {
            *match object {
                Object::Enemy(_) => &mut summary.enemies,
                Object::Tile(Tile::MovableWall) => &mut summary.movable_walls,
                Object::Tile(Tile::Item(Item::Score)) => &mut summary.score_items,
                Object::Tile(Tile::Item(Item::Bullet)) => &mut summary.bullets,
                Object::Tile(Tile::Item(Item::Health)) => &mut summary.health_packs,
                Object::Tile(Tile::Item(Item::Shield)) => &mut summary.shields,
                _ => continue,
            } += 1;
        }
        summary
    }

    /// One that is all `object`, and so not yet playable. Its size is cut to the limits.
    pub fn filled(width: u8, height: u8, object: Object) -> Self {
        let row = vec![object.code(); width.min(Self::MAX_WIDTH).into()];
        Self { rows: vec![row; height.min(Self::MAX_HEIGHT).into()] }
    }

    /// Does nothing outside the maze.
    pub fn set(&mut self, cell: Cell, object: Object) {
        let row = self.rows.get_mut(usize::from(cell.y));
        if let Some(code) = row.and_then(|row| row.get_mut(usize::from(cell.x))) {
            *code = object.code();
        }
    }

    /// The `$` that fixed walls keep the player from.
    pub fn walled_off(&self) -> Vec<Cell> {
        let player = self.objects().find(|&(_, object)| object == Object::Player);
        let Some(reached) = player.map(|(cell, _)| self.reachable_from(cell)) else {
            return Vec::new();
        };
        let gold = self.objects().filter(|it| it.1 == Object::Tile(Tile::Item(Item::Score)));
        gold.map(|it| it.0).filter(|&cell| reached.to(cell).is_none()).collect()
    }

    /// Every cell with what it holds, row by row.
    pub fn objects(&self) -> impl Iterator<Item = (Cell, Object)> {
        let (width, height) = self.size();
        Cell::all(width, height).map(|cell| (cell, self.object(cell)))
    }

    /// `locate` turns a column and a row of the grid into the place that the author knows.
    pub(super) fn check_with(
        &self,
        locate: &dyn Fn(usize, usize) -> Spot,
    ) -> Result<(), MazeError> {
        self.check_codes(locate)?;
        let spot = |cell: Cell| locate(cell.x.into(), cell.y.into());
        let find = |wanted: fn(Object) -> bool| {
            self.objects().filter(move |&(_, object)| wanted(object)).map(|(cell, _)| cell)
        };

        let mut players = find(|object| object == Object::Player);
        let Some(player) = players.next() else {
            return Err(MazeError::new(
                "The maze has no player. Put -1, or > in a drawing, where the player starts.",
            ));
        };
        if let Some(second) = players.next() {
            let Spot { row, column } = spot(player);
            let problem = format!(
                "a second player (-1). The first is at row {row}, column {column}; keep one."
            );
            return Err(MazeError::at(spot(second), problem));
        }

        let mut goals = find(|object| object == Object::Tile(Tile::Goal)).peekable();
        if goals.peek().is_none() {
            return Err(MazeError::new(
                "The maze has no goal. Put -2, or * in a drawing, at the way out.",
            ));
        }
        let reached = self.reachable_from(player);
        if let Some(goal) = goals.find(|&goal| reached.to(goal).is_none()) {
            let problem = "the goal is sealed off by fixed walls (1). Open a way from the player.";
            return Err(MazeError::at(spot(goal), problem));
        }

        let mut enemies = find(|object| matches!(object, Object::Enemy(_) | Object::DeadEnemy));
        if let Some(extra) = enemies.nth(Self::MAX_ENEMIES) {
            let problem = format!("too many enemies. The limit is {}.", Self::MAX_ENEMIES);
            return Err(MazeError::at(spot(extra), problem));
        }
        Ok(())
    }

    fn check_codes(&self, locate: &dyn Fn(usize, usize) -> Spot) -> Result<(), MazeError> {
        for (y, row) in self.rows.iter().enumerate() {
            if y == usize::from(Self::MAX_HEIGHT) {
                return Err(MazeError::too_large(locate(0, y)));
            }
            if row.len() > usize::from(Self::MAX_WIDTH) {
                return Err(MazeError::too_large(locate(Self::MAX_WIDTH.into(), y)));
            }
            if row.len() != self.rows[0].len() {
                let spot = locate(row.len().min(self.rows[0].len()), y);
                return Err(MazeError::at(spot, "this row is not as long as the first."));
            }
            if let Some(x) = row.iter().position(|&code| Object::of_code(code).is_none()) {
                return Err(MazeError::unknown_code(locate(x, y), &row[x].to_string()));
            }
        }
        Ok(())
    }

    /// Which cells the player could reach if only fixed walls stood in the way.
    fn reachable_from(&self, start: Cell) -> Distances {
        let (width, height) = self.size();
        let is_open = |&cell: &Cell| self.object(cell) != Object::Tile(Tile::FixedWall);
        Distances::from(start, (width, height), |cell, way| {
            cell.step(way, width, height).filter(is_open)
        })
    }

    /// Its columns and rows.
    pub fn size(&self) -> (u8, u8) {
        let width = self.rows.first().map_or(0, Vec::len).min(Self::MAX_WIDTH.into());
        (width as u8, self.rows.len().min(Self::MAX_HEIGHT.into()) as u8)
    }

    /// The gaps and wrong codes of an unchecked maze count as walls.
    pub fn object(&self, cell: Cell) -> Object {
        let code = self.rows.get(usize::from(cell.y)).and_then(|row| row.get(usize::from(cell.x)));
        code.and_then(|&code| Object::of_code(code)).unwrap_or(Object::Tile(Tile::FixedWall))
    }
}
