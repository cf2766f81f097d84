//! A maze that is written as rows of codes, in an editor or a spreadsheet.

use std::ops::Range;

use super::{Line, MazeFile};
use crate::nightmare::code::Object;
use crate::nightmare::maze::{Maze, MazeError, Spot};

/// The separators to try. The first wins a tie, and a space stands for any run of white space.
const SEPARATORS: [u8; 5] = [b';', b'\t', b',', b'|', b' '];
/// The hyphen, and the typeset and full-width signs that stand for it.
const MINUSES: [char; 5] = ['-', '\u{2212}', '\u{2013}', '\u{2011}', '\u{FF0D}'];
/// Letters that get typed for 0 and 1: Latin, full-width, Cyrillic and Greek.
const LOOKALIKES: [&str; 12] = ["O", "o", "l", "I", "-l", "-I", "Ｏ", "ｏ", "О", "о", "Ο", "ο"];
const QUOTES: [char; 2] = ['"', '\''];
const GOAL: i8 = -2;
const FLOOR: i8 = 0;
const FIXED_WALL: i8 = 1;

/// One line of the grid. An empty cell is `None`.
struct Row {
    line: usize,
    cells: Vec<Option<i8>>,
}

impl Row {
    fn code(&self, column: usize) -> Option<i8> {
        self.cells.get(column).copied().flatten()
    }

    /// From its first code to its last.
    fn span(&self) -> Option<Range<usize>> {
        let first = self.cells.iter().position(Option::is_some)?;
        Some(first..self.cells.iter().rposition(Option::is_some)? + 1)
    }
}

pub(super) fn read(lines: &[Line]) -> Result<MazeFile, MazeError> {
    let heading = lines.iter().take_while(|(_, line)| is_heading(line));
    let titles: Vec<_> = heading.filter(|(_, line)| !is_blank(line)).copied().collect();
    let body = &lines[titles.last().map_or(0, |&(number, _)| number)..];
    let (blank, filled): (Vec<_>, Vec<_>) = body.iter().partition(|(_, line)| is_blank(line));
    if let Some(&(row, _)) = filled.get(usize::from(Maze::MAX_HEIGHT)) {
        return Err(MazeError::too_large(Spot { row, column: 1 }));
    }
    let mut texts = lines.iter().filter(|(_, line)| !line.starts_with("# "));
    if let Some(error) = texts.find_map(|&(row, line)| foreign_separator(row, line, &filled)) {
        return Err(error);
    } else if filled.is_empty() {
        return Err(MazeError::new(
            "The file has no rows of codes. Write each row as numbers, such as 1,-1,0,-2,1, or draw it, such as #>.*#.",
        ));
    }

    let separator = separator(&filled);
    let mut rows = read_rows(&filled, separator)?;
    let mut columns = written_columns(&rows);
    if separator != b' ' && margins_are_floor(&rows, &columns) {
        columns = 0..rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
        let empty = blank.iter().filter(|(_, line)| line.contains(char::from(separator)));
        let empty = empty.take(Maze::MAX_HEIGHT.into());
        rows.extend(empty.map(|&(line, _)| Row { line, cells: Vec::new() }));
        rows.sort_by_key(|row| row.line);
    }

    let locate = |x, y: usize| Spot { row: rows[y].line, column: columns.start + x + 1 };
    if columns.len() > Maze::MAX_WIDTH.into() {
        let y = rows.iter().position(|row| row.cells.len() >= columns.end).unwrap_or(0);
        return Err(MazeError::too_large(locate(Maze::MAX_WIDTH.into(), y)));
    }
    let codes = |row: &Row| columns.clone().map(|x| row.code(x).unwrap_or(FLOOR)).collect();
    let maze = Maze { rows: rows.iter().map(codes).collect() };
    MazeFile::checked(maze, &locate, &titles, short_row_note(&rows))
}

/// A missed separator makes one code of two, and shows only in the length of its row.
fn short_row_note(rows: &[Row]) -> Option<String> {
    let end = written_columns(rows).end;
    let long = rows.iter().find(|row| row.cells.len() >= end)?.line;
    let short = rows.iter().find(|row| (1..end).contains(&row.cells.len()))?.line;
    Some(super::short_row_note(short, long))
}

fn is_padding(c: char) -> bool {
    c.is_whitespace() || QUOTES.contains(&c) || super::INVISIBLE.contains(&c)
}

/// The pieces of a line, whatever its separator is.
fn words(line: &str) -> impl Iterator<Item = &str> {
    let separates = |c| is_padding(c) || SEPARATORS.map(char::from).contains(&c);
    line.split(separates).filter(|word| !word.is_empty())
}

pub(super) fn is_blank(line: &str) -> bool {
    words(line).next().is_none()
}

/// Whether a line above the grid is a title, a comment, Excel's `sep=;` or blank. A line that is
/// mostly numbers is a row, so that a slip in the first row is reported and not skipped.
pub(super) fn is_heading(line: &str) -> bool {
    let is_number = |word: &&str| number(word, false).is_some();
    let count = words(line).count();
    let is_mistyped = |word: &&str| count > 1 && LOOKALIKES.contains(word);
    let numbers = words(line).filter(|word| is_number(word) || is_mistyped(word)).count();
    line.starts_with("# ") || 2 * numbers <= count
}

/// The error for a line that would be a row, but for what stands between its codes.
fn foreign_separator(row: usize, line: &str, grid: &[(usize, &str)]) -> Option<MazeError> {
    let is_code = |word: &str| number(word, false).and_then(known_code).is_some();
    let is_foreign = |c: char| !c.is_alphanumeric() && !MINUSES.contains(&c) && !".+".contains(c);
    let (column, sign) = (1..).zip(words(line)).find_map(|(column, word)| {
        Some((column, word.chars().skip(1).find(|&c| is_foreign(c) && !c.is_control())?))
    })?;
    let cells = words(line).flat_map(|word| word.split(sign)).filter(|cell| !cell.is_empty());
    // Above a grid, "1/2" or "5×5" is more likely a title.
    let may_be_title =
        !"，；｜、､".contains(sign) && grid.first().is_some_and(|&(first, _)| row < first);
    (!may_be_title && cells.map(is_code).reduce(|a, b| a && b)?)
        .then(|| MazeError::separator(Spot { row, column }, sign))
}

/// The separator that finds the most numbers.
fn separator(lines: &[(usize, &str)]) -> u8 {
    let numbers = |&separator: &u8| {
        let cells = lines.iter().flat_map(|(_, line)| split(line, separator));
        cells.filter(|cell| number(cell, true).is_some()).count()
    };
    SEPARATORS.into_iter().rev().max_by_key(numbers).unwrap_or(b',')
}

fn split(line: &str, separator: u8) -> Vec<String> {
    let trim = |cell: &str| cell.trim_matches(is_padding).to_owned();
    if separator == b' ' {
        return line.split_whitespace().map(trim).collect();
    }
    if !line.contains(char::from(separator)) {
        return vec![trim(line)];
    }
    let mut builder = csv::ReaderBuilder::new();
    let mut reader = builder.has_headers(false).delimiter(separator).from_reader(line.as_bytes());
    match reader.records().next() {
        Some(Ok(record)) => record.iter().map(trim).collect(),
        _ => vec![trim(line)],
    }
}

/// A number, which a program may have written as `1.0`, `1e+00` or with a typeset minus.
fn number(cell: &str, decimal_comma: bool) -> Option<f64> {
    let plain = |c| match c {
        ',' if decimal_comma && !cell.ends_with(',') => '.',
        _ if MINUSES.contains(&c) => '-',
        // Full-width digits.
        '\u{FF10}'..='\u{FF19}' => char::from(b'0' + (c as u32 - 0xFF10) as u8),
        _ => c,
    };
    cell.chars().map(plain).collect::<String>().parse().ok()
}

fn known_code(number: f64) -> Option<i8> {
    Some(number as i8).filter(|&code| f64::from(code) == number && Object::of_code(code).is_some())
}

fn read_rows(lines: &[(usize, &str)], separator: u8) -> Result<Vec<Row>, MazeError> {
    let texts: Vec<_> = lines.iter().map(|(_, line)| split(line, separator)).collect();
    // Among plain numbers, `1,0` is more likely two cells with the wrong separator.
    let decimal_comma = texts.iter().flatten().all(|text| text.is_empty() || text.contains(','));
    let read_row = |(&(line, _), texts): (&(usize, &str), &Vec<String>)| {
        let cells = (1..).zip(texts).map(|(column, text)| {
            match number(text, decimal_comma).and_then(known_code) {
                None if !text.is_empty() => {
                    Err(MazeError::unknown_code(Spot { row: line, column }, text))
                }
                code => Ok(code),
            }
        });
        Ok(Row { line, cells: cells.collect::<Result<_, _>>()? })
    };
    lines.iter().zip(&texts).map(read_row).collect()
}

/// The columns from the leftmost code to the rightmost.
fn written_columns(rows: &[Row]) -> Range<usize> {
    let spans = rows.iter().filter_map(Row::span);
    spans.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or_default()
}

/// Whether wholly empty rows, and empty columns at the sides, are floor. They are only spacing in
/// a file that writes all its floor as 0, and for a maze that is walled all round.
fn margins_are_floor(rows: &[Row], columns: &Range<usize>) -> bool {
    let has_gap = |row: &Row| row.span().is_some_and(|span| row.cells[span].contains(&None));
    let writes_floor =
        rows.iter().any(|row| row.cells.contains(&Some(FLOOR))) && !rows.iter().any(has_gap);
    let is_walled = rows.iter().enumerate().all(|(y, row)| {
        let is_outer =
            |x| y == 0 || y + 1 == rows.len() || x == columns.start || x + 1 == columns.end;
        let mut outline = columns.clone().filter(|&x| is_outer(x));
        outline.all(|x| matches!(row.code(x), Some(FIXED_WALL | GOAL)))
    });
    !writes_floor && !is_walled
}
