//! Mazes that are drawn in letters, and sent in links.

use super::file::{reads, refuses, with_notes};
use super::*;

const DRAWING: &str = "######\n#>.$H#\n#=R.*#\n######\n";
const PICTURE: &str = "###### #@.$H# #%c.G# ######";

fn spread(separator: &str) -> String {
    let row = |row: &str| row.chars().map(String::from).collect::<Vec<_>>().join(separator) + "\n";
    DRAWING.lines().map(row).collect()
}

#[test]
fn a_drawing_reads_the_same_however_it_was_typed_pasted_or_saved() {
    for text in [
        DRAWING.into(),
        DRAWING.replace('.', " "),
        DRAWING.replace('.', "\u{A0}"),
        DRAWING.replace('>', "@").to_lowercase(),
        DRAWING.replace('\n', "  \r\n\r\n"),
        format!("```text\n    {}```", DRAWING.replace('\n', "\n    ")),
        format!("\u{FEFF}{DRAWING}"),
        spread(" "),
        spread(",").replace('.', "").replace('=', "'="),
        spread("\t"),
        format!("\"{}", spread("\";\"").replace('\n', "\"\n\"")),
    ] {
        reads(&text, PICTURE);
        reads(format!("Level 2: BULL\n{text}"), PICTURE);
    }
    reads(DRAWING.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(), PICTURE);
}

#[test]
fn a_slip_in_a_drawing_is_named_by_its_place() {
    refuses(
        DRAWING.replace('$', "5"),
        "Row 2, column 4: \"5\" is no letter of a maze. They are # .",
    );
    refuses(DRAWING.replacen("###", "##o", 1), "Row 1, column 3: \"o\" is no letter");
    refuses(DRAWING.replace(">.", ">…"), "Row 2, column 3: \"…\" is no letter");
    refuses(DRAWING.replace(">.", ">\t"), "Row 2, column 3: a tab has no width");
    refuses(DRAWING.replace('H', ">"), "Row 2, column 5: a second player");
    refuses(format!(">*{}", ".".repeat(119)), "Row 1, column 121: the maze is too large");
    refuses(format!(">*\n{}", "..\n".repeat(60)), "Row 61, column 1: the maze is too large");
    let notes = with_notes(&DRAWING.replace(".$", "$")).unwrap().1;
    assert_eq!(notes, ["Row 2 is shorter than row 1. Short rows are filled up with floor."]);
}

#[test]
fn a_dollar_that_is_walled_off_gets_a_warning_in_either_form() {
    assert_eq!(
        with_notes(">*#$$").unwrap().1,
        ["Row 1, column 4: this $ is walled off, as with 1 more."]
    );
    assert_eq!(with_notes("\n-1,-2,1,4").unwrap().1, ["Row 2, column 4: this $ is walled off."]);
    assert_eq!(with_notes(">*=$").unwrap().1, [""; 0]);
}

#[test]
fn a_title_is_the_first_line_above_the_maze() {
    for (above, title) in
        [("# Attic\n", "Attic"), ("sep=,\n\"Attic\",,\nby me\n", "Attic"), ("", "")]
    {
        assert_eq!(MazeFile::parse(&format!("{above}-1,0,-2")).unwrap().title, title);
    }
}

/// Any maze at all, under a title that looks like something else.
fn random_file(dice: &mut Dice, (width, height): (u8, u8)) -> MazeFile {
    let mut maze = Maze::filled(width, height, Object::DeadEnemy);
    let objects: Vec<_> = Object::all()
        .filter(|it| !matches!(it, Object::Player | Object::Tile(Tile::Goal)))
        .collect();
    for (index, cell) in Cell::all(width, height).enumerate() {
        maze.set(cell, dice.pick(&objects[..if index < 150 { objects.len() } else { 7 }]));
    }
    maze.set(Cell::new(0, 0), Object::Player);
    maze.set(Cell::new(u8::from(width > 1), u8::from(width == 1)), Object::Tile(Tile::Goal));
    let title = dice.pick(&[
        "",
        "###",
        "1 2 3 4",
        "-1,0,-2",
        "다락방, \"2\"",
        "#maze=a",
        "```",
        "Title: x",
    ]);
    MazeFile { maze, title: title.into(), notes: Vec::new() }
}

#[test]
fn any_maze_and_title_come_back_from_their_file_and_from_their_link() {
    let mut dice = Dice::new(1);
    assert_eq!(
        Object::all().map(Object::code).collect::<std::collections::BTreeSet<_>>(),
        CODES.into()
    );
    for size in [(2, 1), (1, 2), (1, 5), (3, 3), (40, 19)].repeat(60).into_iter().chain([(120, 60)])
    {
        let file = random_file(&mut dice, size);
        let link = format!("http://den/play{}", file.fragment());
        assert!(link.len() < 5000, "{}", link.len());
        for read in
            [MazeFile::parse(&file.text()), MazeFile::from_link(&format!("Try _<{link}>_!"))]
        {
            assert_eq!(
                read.map(|it| (it.maze, it.title)),
                Ok((file.maze.clone(), file.title.clone()))
            );
        }
    }
}

#[test]
fn a_link_that_is_cut_changed_or_doubled_is_refused() {
    let [link, other] = [1, 2].map(|seed| random_file(&mut Dice::new(seed), (9, 9)).fragment());
    let refusal = |text: &str| MazeFile::from_link(text).unwrap_err().to_string();
    for at in MazeFile::LINK_MARK.len()..link.len() {
        assert!(refusal(&link[..at]).contains("cut short"));
        assert!(refusal(&format!("{} {}", &link[..at], &link[at..])).contains("cut short"));
        let changed = format!("{}A{}", &link[..at], &link[at + 1..]);
        assert!(MazeFile::from_link(&changed).ok().is_none_or(|it| it.fragment() == link));
    }
    assert!(refusal(&format!("{link} {other}")).contains("more than one"));
    assert!(refusal("http://den/K7M3X").contains("no maze's link"));
    assert!(MazeFile::from_link(&format!("[{link}]({link})")).is_ok());
}

#[test]
fn a_link_is_read_as_chats_and_mail_programs_pass_it_on() {
    let link = random_file(&mut Dice::new(1), (40, 19)).fragment();
    let escaped = [
        link.replace('#', "%23"),
        link.replace("#maze=", "%2523maze%253d") + "%26data%3D1",
        link.replace('_', "\\_").replace('-', "%2D"),
    ];
    let broken = ["\u{200B}", "\u{AD}", "\u{2060}", "%E2%80%8B"]
        .into_iter()
        .flat_map(|gap| [3, 6, 30].map(|at| [&link[..at], gap, &link[at..]].concat()));
    for text in broken.chain(escaped).map(|end| format!("http://den/play{end}")) {
        assert!(!text.ends_with(&link));
        assert_eq!(MazeFile::fragment_in(&text).as_ref(), Some(&link), "{text}");
        assert_eq!(MazeFile::from_link(&text), MazeFile::from_link(&link), "{text}");
    }
}
