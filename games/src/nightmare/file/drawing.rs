//! A maze that is drawn in the game's own letters, in an editor or a spreadsheet.

use super::codes::is_blank;
use super::{INVISIBLE, Line, MazeFile, TITLE};
use crate::nightmare::code::Object;
use crate::nightmare::maze::{Maze, MazeError, Spot};

/// What a spreadsheet puts between its cells. None is a letter of a maze.
const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];

/// Whether most of a line is a maze's signs. Letters do not count, or a title could be a row.
pub(super) fn is_row(line: &str) -> bool {
    let visible =
        || line.chars().filter(|&c| !c.is_whitespace() && !SEPARATORS.contains(&c) && c != '"');
    let signs = visible().filter(|&c| !c.is_alphabetic() && Object::of_letter(c).is_some());
    !line.starts_with(TITLE) && 2 * signs.count() > visible().count()
}

pub(super) fn is_one(lines: &[Line]) -> bool {
    let has_digits = |line: &&Line| line.1.contains(char::is_numeric) && !line.1.starts_with(TITLE);
    let rows = lines.iter().filter(|line| is_row(line.1) && !has_digits(line)).count();
    let is_marked = lines.iter().any(|line| line.1.starts_with(TITLE));
    rows + usize::from(is_marked) > lines.iter().filter(has_digits).count().saturating_sub(1)
        && (rows > 0 || is_marked)
}

/// The cells of a row, each with its column in the file. A line from a spreadsheet has separators.
fn cells(line: &str, has_separators: bool) -> Vec<(usize, String)> {
    let line = line.replace(INVISIBLE, "");
    let unquoted = |cell: &str| cell.trim().trim_matches('"').trim_start_matches('\'').to_owned();
    match has_separators {
        true => (1..).zip(line.split(SEPARATORS).map(unquoted)).collect(),
        false => (1..).zip(line.chars().map(|c| c.to_string().trim().to_owned())).collect(),
    }
}

fn object(row: usize, (column, text): &(usize, String)) -> Result<Object, MazeError> {
    let letter = if text.is_empty() { Some('.') } else { text.parse().ok() };
    letter
        .and_then(Object::of_letter)
        .ok_or_else(|| MazeError::unknown_letter(Spot { row, column: *column }, text))
}

pub(super) fn read(lines: &[Line]) -> Result<MazeFile, MazeError> {
    // A chat puts a fence round a drawing.
    let is_filled = |line: &&Line| !is_blank(line.1) && !line.1.trim().starts_with("```");
    let filled: Vec<Line> = lines.iter().filter(is_filled).copied().collect();
    let first = match filled.first() {
        Some(line) if line.1.starts_with(TITLE) => 1,
        _ => filled.iter().take_while(|line| !is_row(line.1)).count(),
    };
    let (titles, body) = filled.split_at(first);
    if let Some(&(row, _)) = body.get(usize::from(Maze::MAX_HEIGHT)) {
        return Err(MazeError::too_large(Spot { row, column: 1 }));
    }
    let has_separators = body.iter().all(|line| line.1.trim().contains(SEPARATORS));
    let tab = body.iter().find_map(|&(row, line)| Some((row, line.trim_end().find('\t')?)));
    if let Some((row, index)) = tab.filter(|_| !has_separators) {
        let spot = Spot { row, column: index + 1 };
        return Err(MazeError::at(spot, "a tab has no width of its own. Use spaces or dots."));
    }
    let mut rows: Vec<_> = body.iter().map(|&(_, line)| cells(line, has_separators)).collect();
    let written = |row: &Vec<(usize, String)>| -> Vec<usize> {
        row.iter().filter(|cell| !cell.1.is_empty()).map(|cell| cell.0).collect()
    };
    let columns: Vec<usize> = rows.iter().flat_map(written).collect();
    let left = columns.iter().copied().min().unwrap_or(1);
    let is_spaced =
        !has_separators && rows.len() > 1 && columns.iter().all(|x| (x - left) % 2 == 0);
    let stride = 1 + usize::from(is_spaced);
    for row in &mut rows {
        let right = written(row).last().copied().unwrap_or(0);
        row.retain(|(x, _)| (left..=right).contains(x) && (x - left) % stride == 0);
    }

    let locate = |x: usize, y: usize| Spot { row: body[y].0, column: left + x * stride };
    let width = rows.iter().map(Vec::len).max().unwrap_or(0);
    let row_of = |is_it: &dyn Fn(usize) -> bool| rows.iter().position(|row| is_it(row.len()));
    if let Some(y) = row_of(&|length| length > Maze::MAX_WIDTH.into()) {
        return Err(MazeError::too_large(locate(Maze::MAX_WIDTH.into(), y)));
    }
    let mut maze = Maze { rows: Vec::new() };
    for (&(line, _), row) in body.iter().zip(&rows) {
        let codes = row.iter().map(|cell| object(line, cell).map(Object::code));
        let mut codes = codes.collect::<Result<Vec<_>, _>>()?;
        codes.resize(width, 0);
        maze.rows.push(codes);
    }
    let short = row_of(&|length| length < width).zip(row_of(&|length| length == width));
    let short = short.map(|(short, long)| super::short_row_note(body[short].0, body[long].0));
    let spaced =
        is_spaced.then(|| "Every other column is empty, and is skipped as spacing.".into());
    MazeFile::checked(maze, &locate, titles, short.into_iter().chain(spaced))
}

pub(super) fn write(maze: &Maze) -> String {
    let last = maze.size().0.saturating_sub(1);
    let written = |(cell, object): (crate::Cell, Object)| {
        [Some(object.letter()), (cell.x == last).then_some('\n')]
    };
    maze.objects().flat_map(written).flatten().collect()
}
