//! Maze files: rows of codes, or a drawing in the game's own letters.
//!
//! A row is a line. Messages count every line and cell of the file, so that they name the place
//! that its author sees.

mod codes;
mod drawing;
mod link;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use super::maze::{Maze, MazeError, Spot};

/// Old Windows programs end a text file with this.
const END_OF_FILE: char = '\u{1A}';
/// What a paste leaves in a text, and nobody sees.
const INVISIBLE: [char; 2] = ['\u{FEFF}', '\u{200B}'];
/// Marks a title that could be taken for a row.
const TITLE: &str = "Title:";

/// A line's number, from 1, and its text.
type Line<'a> = (usize, &'a str);

/// A maze that has passed its check, and what else its file says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MazeFile {
    /// The maze.
    pub maze: Maze,
    /// The first line above it, or nothing.
    pub title: String,
    /// A sentence for whatever was skipped, filled in or walled off, since that may be a slip.
    pub notes: Vec<String>,
}

impl Maze {
    /// The size of the largest file that [`Self::parse`] reads. A caller need not load more than
    /// one byte beyond it.
    pub const MAX_FILE_BYTES: usize = 1 << 20;

    /// Reads and checks the contents of a maze file.
    pub fn parse(bytes: &[u8]) -> Result<Self, MazeError> {
        Ok(MazeFile::parse(&MazeFile::decode(bytes)?)?.maze)
    }
}

/// chardetng does not detect UTF-16, which players' mazes may be in even with no byte order mark. A maze
/// is mostly ASCII, so there about every other byte is zero.
fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    for (first, encoding) in [(1, UTF_16LE), (0, UTF_16BE)] {
        let zeros = bytes.iter().skip(first).step_by(2).filter(|&&byte| byte == 0);
        if zeros.count() > bytes.len() / 4 {
            return encoding;
        }
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Allow)
}

impl MazeFile {
    /// The most of a title that is kept.
    pub const TITLE_CHARACTERS: usize = 60;

    /// The text of a file, however an editor or a spreadsheet saved it.
    pub fn decode(bytes: &[u8]) -> Result<String, MazeError> {
        if bytes.len() > Maze::MAX_FILE_BYTES {
            let limit = Maze::MAX_FILE_BYTES / 1024;
            return Err(MazeError::new(format!(
                "The file is too large for a maze: over {limit} KiB."
            )));
        }
        // `decode` lets a byte order mark overrule the guess.
        let text = guess_encoding(bytes).decode(bytes).0.into_owned();
        let is_binary = |c: char| {
            c.is_ascii_control() && !c.is_whitespace() && !['\u{1B}', END_OF_FILE].contains(&c)
        };
        if text.contains(is_binary) {
            return Err(MazeError::new(
                "The file is not plain text. From a spreadsheet, save the maze as CSV.",
            ));
        }
        Ok(text)
    }

    /// Reads and checks the text of a file.
    pub fn parse(text: &str) -> Result<Self, MazeError> {
        let text = text.replace("\r\n", "\n");
        let (text, after_end) = text.split_once(END_OF_FILE).unwrap_or((&text, ""));
        let lines: Vec<_> = (1..).zip(text.split(['\n', '\r'])).collect();
        let skipped = skipped_after_end(lines.len(), &after_end.replace(END_OF_FILE, ""))?;
        // Codes come first, so that a file which has them is read as it always was.
        let mut file = codes::read(&lines).or_else(|error| match drawing::is_one(&lines) {
            true => drawing::read(&lines),
            false => Err(error),
        })?;
        file.notes.extend(skipped);
        Ok(file)
    }

    /// The text of a file that reads back as this title and this maze.
    pub fn text(&self) -> String {
        format!("{TITLE} {}\n{}", shortened(&self.title), drawing::write(&self.maze))
    }

    /// `locate` turns a column and a row of the grid into the place that the author knows.
    fn checked(
        maze: Maze,
        locate: &dyn Fn(usize, usize) -> Spot,
        titles: &[Line],
        more_notes: impl IntoIterator<Item = String>,
    ) -> Result<Self, MazeError> {
        maze.check_with(locate)?;
        let unmarked = titles.iter().filter(|(_, line)| !line.starts_with(TITLE));
        let skipped = unmarked
            .map(|(row, line)| format!("Row {row} is skipped as a title: {}", shortened(line)));
        let walled_off = maze.walled_off();
        let warning = walled_off.first().map(|cell| {
            let Spot { row, column } = locate(cell.x.into(), cell.y.into());
            let others = match walled_off.len() - 1 {
                0 => String::new(),
                count => format!(", as with {count} more"),
            };
            format!("Row {row}, column {column}: this $ is walled off{others}.")
        });
        let notes = skipped.chain(more_notes).chain(warning).collect();
        let mut titles = titles.iter().map(|(_, line)| match line.strip_prefix(TITLE) {
            Some(title) => title,
            None => line.trim_matches(|c| "#,;|\"` \t".contains(c)),
        });
        let title = titles.find(|title| !title.is_empty() && !title.starts_with("sep="));
        Ok(Self { maze, title: shortened(title.unwrap_or_default()), notes })
    }
}

/// The note for any `text` after the end-of-file mark, which is in the row `first`. Some editors
/// show such text and some do not, so if it has rows of a maze, nobody can tell whether they count.
fn skipped_after_end(first: usize, text: &str) -> Result<Option<String>, MazeError> {
    let mut lines = (first..).zip(text.split(['\n', '\r'])).filter(|it| !codes::is_blank(it.1));
    let is_row = |&(_, line): &Line| drawing::is_row(line) || !codes::is_heading(line);
    if let Some((row, _)) = lines.clone().find(is_row) {
        let problem = format!(
            "this row comes after the end-of-file mark (Ctrl+Z) in row {first}. Remove one of the two."
        );
        return Err(MazeError::at(Spot { row, column: 1 }, problem));
    }
    Ok(lines.next().map(|(row, _)| {
        format!("Row {row} and any below are skipped, since an end-of-file mark comes first.")
    }))
}

/// A title on one line, and no longer than is kept.
fn shortened(title: &str) -> String {
    let title = title.replace(char::is_control, " ");
    let (title, most) = (title.trim(), MazeFile::TITLE_CHARACTERS);
    match title.chars().nth(most) {
        Some(_) => title.chars().take(most - 1).chain(['…']).collect(),
        None => title.into(),
    }
}

fn short_row_note(short: usize, long: usize) -> String {
    format!("Row {short} is shorter than row {long}. Short rows are filled up with floor.")
}
