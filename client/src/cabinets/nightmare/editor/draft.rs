//! A maze that is being drawn, with undo and redo.

use std::collections::VecDeque;

use arcade_games::Cell;
use arcade_games::nightmare::{Maze, Object, Tile};

const MAX_UNDOS: usize = 200;
pub(super) const WALL: Object = Object::Tile(Tile::FixedWall);
pub(super) const FLOOR: Object = Object::Tile(Tile::Empty);

pub(super) struct Draft {
    maze: Maze,
    /// The maze before each stroke, newest last, and after each that was undone.
    undos: VecDeque<Maze>,
    redos: Vec<Maze>,
    /// Whether the next change belongs to the same stroke as the last.
    is_in_stroke: bool,
    /// Whether the last change was of the size. Another then replaces it, and so loses nothing.
    is_resized: bool,
    /// What the check says of it, once that has been asked.
    check: Option<Result<Vec<Cell>, String>>,
}

/// Floor with a wall round it.
fn walled((width, height): (u8, u8)) -> Maze {
    let mut maze = Maze::filled(width, height, WALL);
    Cell::all(width - 2, height - 2).for_each(|it| maze.set(Cell::new(it.x + 1, it.y + 1), FLOOR));
    maze
}

/// A new maze, which can be played as it is.
pub(super) fn blank(size: (u8, u8)) -> Maze {
    let mut maze = walled(size);
    maze.set(Cell::new(1, 1), Object::Player);
    maze.set(Cell::new(size.0 - 2, size.1 - 2), Object::Tile(Tile::Goal));
    maze
}

impl Draft {
    pub(super) fn new(maze: Maze) -> Self {
        Self {
            maze,
            undos: VecDeque::new(),
            redos: Vec::new(),
            is_in_stroke: false,
            is_resized: false,
            check: None,
        }
    }

    pub(super) fn maze(&self) -> &Maze {
        &self.maze
    }

    /// The `$` that are walled off, or why the maze cannot be played.
    pub(super) fn check(&mut self) -> &Result<Vec<Cell>, String> {
        let has = |wanted: Object| self.maze.objects().any(|it| it.1 == wanted);
        self.check.get_or_insert_with(|| match self.maze.check() {
            Ok(()) => Ok(self.maze.walled_off()),
            // The check's messages name the file format's number codes, which the editor never shows.
            Err(_) if !has(Object::Player) => Err("The maze needs a player: the >.".into()),
            Err(_) if !has(Object::Tile(Tile::Goal)) => Err("The maze needs a goal: the *.".into()),
            Err(error) => Err(error.to_string().replace(" (1)", "")),
        })
    }

    /// What follows is undone apart from what came before.
    pub(super) fn begin_stroke(&mut self) {
        self.is_in_stroke = false;
    }

    fn change(&mut self) -> &mut Maze {
        if !std::mem::replace(&mut self.is_in_stroke, true) {
            self.undos.drain(..self.undos.len().saturating_sub(MAX_UNDOS - 1));
            self.undos.push_back(self.maze.clone());
            self.redos.clear();
        }
        (self.check, self.is_resized) = (None, false);
        &mut self.maze
    }

    /// Puts `object` on `cell`, and tells whether that changed anything. The player only moves.
    pub(super) fn paint(&mut self, cell: Cell, object: Object) -> bool {
        if self.maze.object(cell) == object {
            return false;
        }
        let player = self.maze.objects().find(|it| object == Object::Player && it.1 == object);
        player.into_iter().for_each(|(cell, _)| self.change().set(cell, FLOOR));
        self.change().set(cell, object);
        true
    }

    /// Paints a line with no diagonal gap, however far a quick hand has jumped.
    pub(super) fn paint_line(&mut self, from: Cell, to: Cell, object: Object) -> bool {
        let (mut cell, mut has_changed) = (from, false);
        let (across, down) = (u16::from(from.x.abs_diff(to.x)), u16::from(from.y.abs_diff(to.y)));
        let nearer = |own: u8, goal: u8| if own < goal { own + 1 } else { own - 1 };
        while cell != to {
            let is_x_behind = u16::from(cell.x.abs_diff(to.x)) * down.max(1)
                > u16::from(cell.y.abs_diff(to.y)) * across;
            if is_x_behind || cell.y == to.y {
                cell.x = nearer(cell.x, to.x);
            } else {
                cell.y = nearer(cell.y, to.y);
            }
            has_changed |= self.paint(cell, object);
        }
        has_changed
    }

    /// Keeps what fits inside the new wall, from the top left.
    pub(super) fn resize(&mut self, size: (u8, u8)) {
        if self.is_resized {
            self.undo();
        }
        let (mut resized, old) = (walled(size), self.maze.size());
        let is_kept = |&(cell, object): &(Cell, Object)| {
            let is_old_wall = object == WALL && (cell.x + 1 == old.0 || cell.y + 1 == old.1);
            cell.is_inside(size.0 - 1, size.1 - 1) && !is_old_wall
        };
        self.maze.objects().filter(is_kept).for_each(|(cell, object)| resized.set(cell, object));
        self.begin_stroke();
        *self.change() = resized;
        self.is_resized = true;
    }

    /// Tells whether there was anything to undo.
    pub(super) fn undo(&mut self) -> bool {
        let Some(maze) = self.undos.pop_back() else { return false };
        let undone = self.restore(maze);
        self.redos.push(undone);
        true
    }

    pub(super) fn redo(&mut self) -> bool {
        let Some(maze) = self.redos.pop() else { return false };
        let before = self.restore(maze);
        self.undos.push_back(before);
        true
    }

    fn restore(&mut self, maze: Maze) -> Maze {
        (self.is_in_stroke, self.is_resized, self.check) = (false, false, None);
        std::mem::replace(&mut self.maze, maze)
    }
}

#[cfg(test)]
mod tests {
    use arcade_games::Dice;
    use arcade_games::nightmare::Item;

    use super::*;

    fn count(draft: &Draft, wanted: Object) -> usize {
        draft.maze().objects().filter(|it| it.1 == wanted).count()
    }

    #[test]
    fn a_line_in_any_direction_has_no_gap_and_is_undone_as_one() {
        let (mut dice, gold) = (Dice::new(1), Object::Tile(Tile::Item(Item::Score)));
        for _ in 0..300 {
            let [from, to] = [(); 2].map(|()| Cell::new(dice.roll(120) as u8, dice.roll(60) as u8));
            let mut draft = Draft::new(blank((120, 60)));
            draft.paint(from, gold);
            draft.paint_line(from, to, gold);
            assert_eq!(count(&draft, gold), usize::from(from.distance(to)) + 1);
            let drawn = draft.maze().clone();
            assert!(draft.undo() && !draft.undo() && *draft.maze() == blank((120, 60)));
            assert!(draft.redo() && *draft.maze() == drawn);
        }
    }

    #[test]
    fn the_player_moves_and_a_resize_keeps_the_drawing_and_can_be_undone() {
        let mut draft = Draft::new(blank((20, 9)));
        draft.paint(Cell::new(5, 5), Object::Player);
        draft.resize((40, 18));
        assert_eq!((count(&draft, Object::Player), count(&draft, WALL)), (1, 2 * 40 + 2 * 16));
        assert_eq!(draft.check(), &Ok(Vec::new()));
        draft.resize((8, 8));
        assert_eq!(draft.check(), &Err("The maze needs a goal: the *.".into()));
        draft.resize((40, 18));
        assert!(draft.check().is_ok(), "what a size on the way cut off is back");
        assert!(draft.undo() && draft.maze().size() == (20, 9));
    }
}
