//! The maze editor, the player's own mazes, and their links.

use std::fs;

use arcade_client::desktop::Position::*;
use arcade_client::desktop::{Event, Opening};
use arcade_games::Game;
use arcade_games::nightmare::MazeFile;

use crate::online::at_home_on_shared;
use crate::stage::{Stage, press};

/// Where a cell of a new maze is.
fn at(x: i32, y: i32) -> (i32, i32) {
    (16 + 32 * x, 48 + 32 * y)
}

impl Stage {
    pub(crate) fn stroke(&mut self, cells: &[(i32, i32)]) {
        let (x, y) = at(cells[0].0, cells[0].1);
        self.input(Event::Grab(x, y));
        self.input(Event::Click(x, y));
        cells.iter().map(|&(x, y)| at(x, y)).for_each(|(x, y)| self.input(Event::Drag(x, y)));
    }

    fn pick_brush(&mut self, index: i32) {
        self.input(Event::Grab(15 + 29 * index, 10));
        self.input(Event::Click(15 + 29 * index, 10));
    }

    pub(crate) fn mazes(&mut self) -> Vec<String> {
        let files = fs::read_dir(self.window().folder.path().join("mazes")).unwrap();
        let mut texts: Vec<_> =
            files.map(|it| fs::read_to_string(it.unwrap().path()).unwrap()).collect();
        texts.sort();
        texts
    }

    pub(crate) fn drafts(&mut self) -> usize {
        fs::read_dir(self.window().folder.path().join("drafts")).unwrap().count()
    }

    /// Ends the program with no warning, and opens the editor's menu in a new one.
    fn come_back(&mut self) {
        let folder = self.window().folder.clone();
        self.windows.clear();
        self.add_in(folder, Opening::Menu);
        self.open_editors_menu();
    }

    /// From the arcade's menu to NIGHTMARE's EDITOR.
    pub(crate) fn open_editors_menu(&mut self) {
        self.choose(&["PLAY ALONE", "NIGHTMARE", "EDITOR"]);
    }

    /// Chooses from the menu over the drawing.
    fn choose_in_editor(&mut self, labels: &[&str]) {
        self.tap(&[Escape]);
        self.choose(labels);
    }
}

const DRAWN: &str = "Title: 다락방
####################
#>.#...............#
#..#RRR............#
#..#......####.....#
#..#......#$$#.....#
#..#......####.....#
#..................#
#.................*#
####################
";

#[test]
fn a_maze_is_drawn_undone_tested_saved_and_listed_by_its_title() {
    let mut stage = Stage::new(Opening::Menu, &at_home_on_shared("Zoë"));
    stage.open_editors_menu();
    stage.looks_like("editor-menu");
    stage.tap(&[Enter]);
    stage.stroke(&[(3, 1), (3, 7)]);
    stage.tap(&[Enter]);
    assert!(stage.title().ends_with("editor"), "a sealed maze is not played");
    stage.tap(&[KeyZ]);
    stage.stroke(&[(3, 1), (3, 5)]);
    stage.stroke(&[(10, 3), (13, 3), (13, 5), (10, 5), (10, 3)]);
    stage.tap(&[KeyZ, KeyY]);
    stage.pick_brush(3);
    stage.stroke(&[(11, 4), (12, 4)]);
    stage.tap(&[KeyB, KeyB, KeyB, KeyB, KeyB, KeyB, ArrowRight, ArrowRight]);
    stage.input(Event::Press(press(Space)));
    stage.tap(&[ArrowRight, ArrowRight, ArrowRight]);
    stage.input(Event::Release(Space));
    stage.tap(&[Backspace, ArrowDown]);
    stage.run(5.0);
    stage.frame(true);
    stage.run(5.0);
    stage.frame(true);
    stage.illustrates("editor");

    stage.tap(&[Enter]);
    assert!(
        matches!(stage.window().driver.app.game(), Some((_, Game::Nightmare(it))) if it.enemies.len() == 3)
    );
    stage.tap(&[KeyQ]);
    stage.choose(&["QUIT"]);
    stage.tap(&[KeyS]);
    stage.input(Event::Text("다락방".into()));
    stage.tap(&[Enter]);
    assert_eq!(stage.mazes(), [DRAWN]);

    stage.choose_in_editor(&["SIZE"]);
    stage.looks_like("editor-options");
    // Through every size and back, which must lose nothing.
    stage.tap(&[ArrowLeft, ArrowLeft, ArrowRight]);
    stage.choose(&["SHARE"]);
    stage.looks_like("editor-share");
    stage.tap(&[Escape]);
    stage.choose(&["SAVE AND EXIT"]);
    assert_eq!(stage.mazes(), [DRAWN], "a second save goes into the same file");
    stage.tap(&[Escape]);
    stage.select("MAZE");
    stage.looks_like("own-maze");
}

#[test]
fn a_link_opens_its_maze_to_be_played_kept_and_deleted() {
    let link = format!("https://example.org/play{}", MazeFile::parse(DRAWN).unwrap().fragment());
    let mut stage = Stage::new(Opening::Link(link.clone()), "");
    stage.looks_like("friends-maze");
    stage.tap(&[Enter]);
    assert!(stage.title().contains("playing"));

    let mut stage = Stage::new(Opening::Menu, "");
    stage.open_editors_menu();
    stage.choose(&["OPEN A LINK"]);
    stage.input(Event::Text(format!("try this {link} !")));
    stage.tap(&[Enter]);
    stage.choose(&["KEEP"]);
    stage.tap(&[Escape]);
    assert_eq!(stage.mazes(), [DRAWN]);
    stage.choose(&["DELETE", "DELETE"]);
    assert_eq!(stage.mazes(), [""; 0]);

    let stage = Stage::new(Opening::Link(link[..link.len() - 9].into()), "");
    assert!(stage.title().contains("error - The maze's link is cut short"));
}

#[test]
fn a_file_of_the_players_own_is_listed_and_never_written_over() {
    const CSV: &str = "My sheet\n-1,0,0\n0,0,0\n0,0,-2\n";
    let mut stage = Stage::new(Opening::Menu, "");
    let folder = stage.window().folder.path().join("mazes");
    fs::create_dir(&folder).unwrap();
    fs::write(folder.join("a.csv"), CSV).unwrap();
    fs::write(folder.join("b.txt"), "#>?#").unwrap();
    stage.open_editors_menu();
    stage.select("MAZE");
    stage.tap(&[ArrowLeft]);
    stage.looks_like("broken-maze");
    stage.tap(&[ArrowLeft]);
    stage.choose(&["EDIT"]);
    stage.tap(&[ArrowUp, Space, KeyS]);
    assert_eq!(stage.mazes(), ["#>?#", CSV, "Title: My sheet\n>..\n..#\n..*\n"]);
}

#[test]
fn a_drawing_that_cannot_be_played_outlasts_the_program_until_it_is_saved() {
    let mut stage = Stage::new(Opening::Menu, "");
    stage.open_editors_menu();
    stage.tap(&[Enter]);
    stage.stroke(&[(3, 1), (3, 7)]);
    stage.run(0.1);
    stage.come_back();
    stage.looks_like("editor-draft");
    stage.tap(&[Enter, Enter]);
    assert!(stage.title().ends_with("editor"), "the goal is still sealed off");

    // The window closes while the first of these cells is being written.
    stage.stroke(&[(5, 1), (5, 3)]);
    stage.window().driver.close();
    stage.come_back();
    stage.tap(&[Enter, ArrowRight, Backspace, KeyS, Enter]);
    let (wall, walls) = ("#..#...............#\n", "#..#.#.............#\n");
    let rows = ["#>.#.#.............#\n#....#.............#\n", walls, wall, wall, wall].concat();
    assert!(matches!(&stage.mazes()[..], [maze] if maze.contains(&rows)), "{:?}", stage.mazes());
    assert_eq!(stage.drafts(), 0);
}

#[test]
fn a_draft_is_saved_over_its_maze_unless_that_has_changed_and_can_be_thrown_away() {
    let mut stage = Stage::new(Opening::Menu, "");
    let folder = stage.window().folder.path().join("mazes");
    fs::create_dir(&folder).unwrap();
    fs::write(folder.join("a.txt"), DRAWN).unwrap();
    stage.open_editors_menu();
    stage.select("MAZE");
    stage.tap(&[ArrowLeft]);
    // Three drafts of one maze, each with another wall. The menu chooses the newest.
    for x in [15, 16, 17] {
        stage.choose(&["EDIT"]);
        stage.stroke(&[(x, 1)]);
        stage.choose_in_editor(&["KEEP AS A DRAFT"]);
    }
    assert_eq!((stage.drafts(), stage.mazes()), (3, vec![DRAWN.to_owned()]));
    stage.looks_like("editor-drafts");

    stage.choose(&["GO ON DRAWING"]);
    stage.choose_in_editor(&["SAVE AND EXIT"]);
    assert_eq!(stage.mazes(), [DRAWN.replace(">.#...............", ">.#.............#.")]);
    stage.choose(&["GO ON DRAWING"]);
    stage.choose_in_editor(&["SAVE AND EXIT"]);
    assert_eq!((stage.drafts(), stage.mazes().len()), (1, 2));
    stage.choose(&["GO ON DRAWING"]);
    stage.choose_in_editor(&["THROW CHANGES AWAY", "THROW THEM AWAY"]);
    assert_eq!((stage.drafts(), stage.mazes().len()), (0, 2));
}

#[test]
fn two_windows_that_go_on_with_one_draft_each_keep_their_drawing() {
    let mut stage = Stage::new(Opening::Menu, "");
    stage.open_editors_menu();
    stage.tap(&[Enter]);
    stage.stroke(&[(3, 1)]);
    stage.run(0.1);
    let folder = stage.window().folder.clone();
    stage.add_in(folder, Opening::Menu);
    stage.open_editors_menu();
    for (window, keys, x) in [(0, &[][..], 5), (1, &[Enter], 7)] {
        stage.front = window;
        stage.tap(keys);
        stage.stroke(&[(x, 1)]);
        stage.run(0.1);
    }

    stage.come_back();

    assert_eq!(stage.drafts(), 2);
    for _ in 0..2 {
        stage.choose(&["GO ON DRAWING"]);
        stage.choose_in_editor(&["SAVE AND EXIT", "KEEP"]);
    }
    let first_rows = stage.mazes().into_iter().map(|it| it.lines().nth(2).unwrap()[..9].to_owned());
    assert_eq!(first_rows.collect::<Vec<_>>(), ["#>.#.#...", "#>.#...#."]);
}

#[test]
fn a_broken_draft_is_named_and_left_alone() {
    for text in ["{", r#"{"title": "", "maze": {"rows": [[]]}, "origin": null}"#] {
        let mut stage = Stage::new(Opening::Menu, "");
        let folder = stage.window().folder.path().join("drafts");
        fs::create_dir(&folder).unwrap();
        fs::write(folder.join("a.json"), text).unwrap();
        stage.open_editors_menu();
        if text.len() > 1 {
            stage.looks_like("broken-draft");
        }
        stage.tap(&[Enter]);
        assert!(stage.title().ends_with("menu"));
        assert_eq!(fs::read_to_string(folder.join("a.json")).unwrap(), text);
    }
}
