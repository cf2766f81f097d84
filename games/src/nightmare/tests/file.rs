//! Maze files as people save them.

use super::*;

const FILE: &str = "1,1,1,1,1\n1,-1,0,4,1\n1,0,90,-2,1\n1,1,1,1,1\n";
const PICTURE: &str = "##### #@.$# #.cG# #####";

pub(super) fn with_notes(text: &str) -> Result<(Maze, Vec<String>), MazeError> {
    MazeFile::parse(text).map(|file| (file.maze, file.notes))
}

#[track_caller]
pub(super) fn reads(file: impl AsRef<[u8]>, picture: &str) {
    assert_eq!(Maze::parse(file.as_ref()), Ok(maze(picture)));
}

#[track_caller]
pub(super) fn refuses(file: impl AsRef<[u8]>, start: &str) {
    let message = Maze::parse(file.as_ref()).unwrap_err().to_string();
    assert!(message.starts_with(start), "{message}");
}

#[test]
fn any_separator_and_line_ending_reads_the_same() {
    for separator in [",", ";", "\t", " ", "   ", ", ", ",\t", " ; ", "|", "\u{A0}"] {
        for ending in ["\n", "\r\n", "\r", "\n\n", "\r\r\n", " \n"] {
            reads(FILE.replace(',', separator).replace('\n', ending), PICTURE);
        }
    }
}

#[test]
fn utf_16_with_no_byte_order_mark_keeps_a_title_in_any_script() {
    // The bytes of these letters include control characters and a line feed.
    let text = format!("Лабиринт 上\n{FILE}");
    for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let file: Vec<_> = text.encode_utf16().flat_map(bytes).collect();
        assert_eq!(MazeFile::decode(&file), Ok(text.clone()));
        reads(file, PICTURE);
    }
}

#[test]
fn any_encoding_reads_the_same() {
    for mark in ["", "\u{FEFF}"] {
        for title in ["", "Alptr\u{E4}ume \u{4E00}\n"] {
            let text = format!("{mark}{title}{FILE}");
            reads(&text, PICTURE);
            reads(text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(), PICTURE);
            reads(text.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>(), PICTURE);
        }
    }
    reads([b"Alptr\xE4ume\n", FILE.as_bytes(), b"\x1A"].concat(), PICTURE);
    // Word makes a dash of a minus sign, and saves it and a no-break space in Windows-1252.
    reads(FILE.bytes().map(|it| if it == b'-' { 0x96 } else { it }).collect::<Vec<_>>(), PICTURE);
    reads(FILE.bytes().map(|it| if it == b',' { 0xA0 } else { it }).collect::<Vec<_>>(), PICTURE);
}

#[test]
fn what_follows_an_end_of_file_mark_is_skipped_unless_it_is_a_row() {
    for file in [FILE, "#####\n#>.$#\n#.R*#\n#####\n"] {
        for end in ["\x1A\r\n", "\x1A\x1A \n\n\x1A"] {
            assert_eq!(with_notes(&format!("{file}{end}")), Ok((maze(PICTURE), vec![])));
            reads(format!("{}{end}", file.trim_end()), PICTURE);
        }
        let (read, notes) = with_notes(&format!("{file}\x1A\nSent from my phone\n")).unwrap();
        assert!(read == maze(PICTURE) && notes[0].starts_with("Row 6 and any below"), "{notes:?}");
        let row = file.lines().next().unwrap();
        refuses(
            format!("{file}\x1A\n{row}"),
            "Row 6, column 1: this row comes after the end-of-file",
        );
    }
}

#[test]
fn titles_are_skipped() {
    for title in [
        "My maze",
        "Level 1",
        "\"Dark; deep, 2\",,,\n,,,",
        "sep=,",
        "# 1 2 3",
        "I",
        "1/2",
        "5×5",
        "A,B,C,I,O",
    ] {
        let read = with_notes(&format!("\n{title}\nB\n\n{FILE}"));
        let (first, last) = (title.lines().next().unwrap(), 2 + title.lines().count());
        let notes = [(2, first), (last, "B")]
            .map(|(row, text)| format!("Row {row} is skipped as a title: {text}"));
        assert_eq!(read, Ok((maze(PICTURE), notes.into())));
    }
}

#[test]
fn a_row_that_a_slip_has_made_short_is_named() {
    for (file, rows) in [
        (FILE.replace("0,4", "04"), "Row 2 is shorter than row 1"),
        (FILE.replace("0,4", "0,0,4"), "Row 1 is shorter than row 2"),
        (format!("5,4\n{FILE}"), "Row 1 is shorter than row 2"),
    ] {
        let (_, notes) = with_notes(&file).unwrap();
        assert_eq!(notes[0], format!("{rows}. Short rows are filled up with floor."));
    }
    let padded = FILE.replacen('\n', ",,\n", 1);
    assert_eq!(with_notes(&padded), Ok((maze(PICTURE), vec![])));
}

#[test]
fn a_first_row_with_letters_for_digits_is_no_title() {
    for (row, letter) in [("O,O,4", 'O'), ("o o o", 'o'), ("l;l;l", 'l'), ("О,О,4", 'О')] {
        let rest = "-1,0,-2".replace(',', &row.chars().nth(1).unwrap().to_string());
        let told = format!("Row 1, column 1: \"{letter}\" is an unknown code. Write digits, not");
        refuses(format!("{row}\n{rest}"), &told);
    }
}

#[test]
fn a_separator_that_is_none_is_named_in_any_row() {
    let comma = "\"，\" (a full-width comma, U+FF0C) cannot separate codes.";
    refuses("-1，0，-2", &format!("Row 1, column 1: {comma}"));
    refuses("0， 0， 4\n-1,0,-2", &format!("Row 1, column 1: {comma}"));
    refuses("Title\n0,0,4\n-1,0，-2", &format!("Row 3, column 2: {comma}"));
    refuses("-1、0、-2", "Row 1, column 1: \"、\" (an ideographic comma, U+3001)");
    refuses("-1:0:-2", "Row 1, column 1: \":\" (U+003A) cannot");
}

#[test]
fn numbers_may_be_quoted_or_formatted() {
    reads("\"-1\",\"\",\"-2\"", "@.G");
    reads("\"-1\" \"0\" \"-2\"", "@.G");
    reads("\u{2212}1, +4, 1.0, '05\n0,0,0,-2.00", "@$#% ...G");
    reads("-1.000e+00 1.1E+02 \u{FF0D}\u{FF12}", "@eG");
    reads("-1,0;4,0;-2,0", "@$G");
    reads("\"-1,0\",\"4,0\",\"-2,0\"", "@$G");
}

#[test]
fn empty_and_missing_cells_are_floor() {
    reads(FILE.replace(",0", ","), PICTURE);
    reads("-1\t\t4\n5\n\t-2", "@.$ %.. .G.");
}

#[test]
fn empty_rows_and_margins_are_spacing_round_walls_or_beside_zeros() {
    for file in [FILE.to_owned(), FILE.replace(",0", ",")] {
        reads(format!(",,,\n,{}", file.replace('\n', ",,\n,,,,,,\n,")), PICTURE);
    }
    reads("-1,0,\n,,\n0,-2,\n,,", "@. .G");
}

#[test]
fn empty_rows_and_margins_are_floor_in_an_open_maze_without_zeros() {
    reads(",,,\n,-1,1,-2\n\n,,,\n", ".... .@#G ....");
}

#[test]
fn a_wrong_cell_is_named_by_its_place_in_the_file() {
    refuses("Title\n\n,-1,7,-2", "Row 3, column 3: \"7\" is an unknown code.");
    refuses("l,1,1\n-1,0,-2", "Row 1, column 1: \"l\" is an unknown code.");
    refuses("-1;1,0;-2;0", "Row 1, column 2: \"1,0\" is an unknown code.");
    for wrong in ["1.5", "94", "120", "257", "-", "NaN"] {
        refuses(format!("-1,{wrong},-2"), &format!("Row 1, column 2: \"{wrong}\" is an unknown"));
    }
}

#[test]
fn a_maze_needs_one_player_and_a_goal_in_reach() {
    refuses("0,-2", "The maze has no player.");
    refuses("0,-1", "The maze has no goal.");
    refuses(
        "Title\n,-1,0\n\n,-2,-1",
        "Row 4, column 3: a second player (-1). The first is at row 2, column 2;",
    );
    refuses("\n-1,1\n1,-2", "Row 3, column 2: the goal is sealed off");
    reads("-1,5,5,-2", "@%%G");
}

#[test]
fn size_and_enemies_are_limited() {
    let grid = |width: usize, height: usize, code: &str| {
        let row = format!("{}\n", vec![code; width].join(","));
        format!("-1,-2\n{}", row.repeat(height - 1))
    };
    let Summary { width, height, .. } =
        Maze::parse(grid(120, 60, "0").as_bytes()).unwrap().summary();
    assert_eq!((width, height), (120, 60));
    refuses(grid(121, 60, "0"), "Row 2, column 121: the maze is too large.");
    refuses(grid(120, 61, "0"), "Row 61, column 1: the maze is too large.");
    assert_eq!(Maze::parse(grid(100, 3, "90").as_bytes()).unwrap().summary().enemies, 200);
    refuses(grid(100, 4, "90"), "Row 4, column 1: too many enemies.");
    refuses(vec![b'0'; Maze::MAX_FILE_BYTES + 1], "The file is too large");
}

#[test]
fn other_files_are_refused_for_what_they_are() {
    refuses("", "The file has no rows of codes.");
    refuses("Dear Sam,\nno maze today.", "The file has no rows of codes.");
    refuses(b"PK\x03\x04\x14\0\x06\0", "The file is not plain text.");
}

#[test]
fn a_message_quotes_little_and_no_control_characters() {
    refuses("-1,\x1B[2J\u{202E}\u{9B},-2", r#"Row 1, column 2: "\u{1b}[2J\u{202e}\u{9b}" is"#);
    refuses(format!("-1,{},-2", "x".repeat(999)), "Row 1, column 2: \"xxxxxxxxxxxx...\" is");
}

#[test]
fn a_summary_counts_what_is_there() {
    let expected = Summary {
        width: 11,
        height: 2,
        enemies: 2,
        movable_walls: 3,
        score_items: 5,
        bullets: 4,
        health_packs: 1,
        shields: 0,
    };
    assert_eq!(maze("@cz*%%%H..G $$$$$BBBB##").summary(), expected);
}
