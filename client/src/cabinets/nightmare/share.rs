//! A maze in a link: sending one, and getting one.

use arcade_games::nightmare::{Difficulty, Maze, MazeFile};
use arcade_games::{Setup, nightmare};
use arcade_protocol::printable;

use super::editor::Editor;
use super::library::{MAZES, new_name};
use super::{CABINET, difficulty_name};
use crate::ui::play::{Launch, MatchScreen};
use crate::ui::screens::Share;
use crate::ui::widgets::{Field, GameMenu, Hints, Item, Message, Prompt, cycled, page};
use crate::ui::{Screen, Ui, Write};

/// The screen for a link, if it carries a maze.
pub(in crate::cabinets) fn open_link(link: &str) -> Option<Box<dyn Screen>> {
    MazeFile::fragment_in(link).map(|_| match MazeFile::from_link(link) {
        Ok(file) => Box::new(SharedMazeMenu::new(file)) as Box<dyn Screen>,
        Err(error) => Box::new(Message::error(error.to_string())),
    })
}

/// Starts a game in a maze of the player's own, which no other server sees.
pub(super) fn play(ui: &mut Ui, maze: &Maze, difficulty: Difficulty) {
    let setup = Setup::Nightmare(nightmare::Setup::custom(maze.clone(), difficulty));
    ui.push(MatchScreen::new(Launch::private(setup)));
}

/// A maze's size and contents, in a sentence.
pub(super) fn summary(maze: &Maze) -> String {
    let it = maze.summary();
    let enemies = if it.enemies == 1 { "enemy" } else { "enemies" };
    format!("{} by {} cells, {} {enemies}, {} $.", it.width, it.height, it.enemies, it.score_items)
}

/// Opens the screen that shows the link of a maze.
pub(super) fn show_link(ui: &mut Ui, file: &MazeFile) {
    let about = "The whole maze is in the link, and no server keeps any of it. In the program, \
                 OPEN A LINK under EDITOR takes it.";
    ui.open(|ui| {
        Share::new(ui.home_server(), "SHARE A MAZE", about, String::new(), file.fragment())
    });
}

/// Asks for a link.
#[derive(Default)]
pub(super) struct LinkPrompt {
    field: Field,
}

impl Screen for LinkPrompt {
    fn show(&mut self, ui: &mut Ui) {
        let accent = ui.hues().violet;
        let area = page(ui, "OPEN A LINK", accent).centred(480, 130);
        let prompt = Prompt { label: "Paste the maze's link", ..Prompt::default() };
        if self.field.submit(ui, area, prompt, "OPEN", accent) {
            match MazeFile::from_link(self.field.text()) {
                Ok(file) => ui.replace(SharedMazeMenu::new(file)),
                Err(error) => self.field.refuse(ui, error),
            }
        }
        Hints::bar(ui).choosing(ui).back(ui);
    }
}

#[derive(Clone, Copy, Hash)]
enum Choice {
    Play,
    Difficulty,
    Keep,
    Edit,
}

/// A maze that came in a link.
struct SharedMazeMenu {
    file: MazeFile,
    menu: GameMenu,
    difficulty: Difficulty,
    write: Write,
    is_kept: bool,
}

impl SharedMazeMenu {
    fn new(file: MazeFile) -> Self {
        let (menu, difficulty, write) = Default::default();
        Self { file, menu, difficulty, write, is_kept: false }
    }
}

impl Screen for SharedMazeMenu {
    fn show(&mut self, ui: &mut Ui) {
        if self.write.poll(ui) {
            self.is_kept = true;
            ui.tell("It is under MAZE, in NIGHTMARE's menu.");
        }
        let title = printable(&self.file.title);
        let about = format!("{title}\n{}", summary(&self.file.maze));
        let mut items = vec![
            Item::new(Choice::Play, "PLAY").about(about),
            Item::new(Choice::Difficulty, "DIFFICULTY").value(difficulty_name(self.difficulty)),
        ];
        if !self.is_kept {
            items.push(Item::new(Choice::Keep, "KEEP").about("Add it to your own mazes."));
        }
        items.push(Item::new(Choice::Edit, "EDIT").about("Change a copy of it."));

        let pick = self.menu.show(
            ui,
            CABINET.name,
            ["NIGHTMARE", &format!("A friend's maze: {title}")],
            &items,
        );
        ui.output.title = format!("{} - a friend's maze", CABINET.title);
        let Some((choice, step)) = pick else { return };
        match choice {
            Choice::Play => play(ui, &self.file.maze, self.difficulty),
            Choice::Difficulty => self.difficulty = cycled(&Difficulty::ALL, self.difficulty, step),
            Choice::Keep => {
                let name = new_name(ui, &self.file.title);
                self.write.start(ui, &MAZES, &name, Some(self.file.text()));
            }
            Choice::Edit => ui.push(Editor::new(self.file.clone(), None)),
        }
    }
}
